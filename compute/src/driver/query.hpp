#pragma once

#include <CL/cl.h>

#include <chrono>
#include <functional>
#include <string>
#include <thread>

namespace tandem::detail {

/// Makes a clGet... call, and returns whether it succeeded. If the driver says that it is out of memory, the
/// call is repeated, and in the end this throws `driver`, so that a full device is not mistaken for a missing
/// feature.
bool is_answered(const std::function<cl_int()>& ask);

/// Returns one value from a clGet...Info call, given the call and its leading arguments, or `T{}` if there is
/// none.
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

/// How long a driver that has refused something gets to answer, or to end a command.
inline constexpr std::chrono::seconds answer_deadline{5};

/// The last resort when a driver refuses to say whether its transfers have ended, and their host memory is
/// about to be freed. The pause is long enough to transfer 100 MiB.
inline void sleep_for_unconfirmed_commands() { std::this_thread::sleep_for(std::chrono::milliseconds(100)); }

}  // namespace tandem::detail
