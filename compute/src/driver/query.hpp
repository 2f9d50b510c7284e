#pragma once

#include <CL/cl.h>

#include <functional>
#include <string>

namespace tandem::detail {

/// Whether a status may mean "the device is full". Drivers use all three of -4, -5 and -6 for that.
bool may_mean_full(cl_int status);

/// Makes a clGet... call, and returns whether the driver knows the answer. One that is short of memory is
/// asked again, and in the end that throws `driver`: it must not pass for "has no such thing".
bool is_answered(const std::function<cl_int()>& ask);

/// One value from a clGet...Info call, given the call and its leading arguments; `T{}` if there is none.
template <class T, class Call, class... Keys>
T query_value(Call call, Keys... keys) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T is at times a handle, which is a pointer.
  return is_answered([&] { return call(keys..., sizeof(T), &value, nullptr); }) ? value : T{};
}

/// The same for text, without the padding that some drivers add.
template <class Call, class... Keys>
std::string query_text(Call call, Keys... keys) {
  std::size_t size = 0;
  if (!is_answered([&] { return call(keys..., 0, nullptr, &size); })) return {};
  std::string text(size, '\0');
  if (!is_answered([&] { return call(keys..., size, text.data(), nullptr); })) return {};
  text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  text.erase(0, text.find_first_not_of(" \n"));
  return text;
}

}  // namespace tandem::detail
