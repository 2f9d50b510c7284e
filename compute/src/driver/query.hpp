#pragma once

#include <CL/cl.h>

#include <string>

namespace tandem::detail {

/// One value from a clGet...Info call, given the call and its leading arguments; `T{}` if the driver refuses.
template <class T, class Call, class... Keys>
T query_value(Call call, Keys... keys) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T is at times a handle, which is a pointer.
  return call(keys..., sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

/// The same for text, without the padding that some drivers add.
template <class Call, class... Keys>
std::string query_text(Call call, Keys... keys) {
  std::size_t size = 0;
  if (call(keys..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  if (call(keys..., size, text.data(), nullptr) != CL_SUCCESS) return {};
  text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  text.erase(0, text.find_first_not_of(" \n"));
  return text;
}

}  // namespace tandem::detail
