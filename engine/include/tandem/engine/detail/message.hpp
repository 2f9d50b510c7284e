#pragma once

// Values as bytes, for another process of the same program on the same kind of machine. A value is trivially
// copyable, or a pair, tuple, string, vector or map of such values.

#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tandem::engine {
namespace message_parts {

template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };

template <class T>
void append(std::string& message, const T& value) {
  if constexpr (TupleLike<T>) {
    std::apply([&](const auto&... members) { (append(message, members), ...); }, value);
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    message.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    append(message, value.size());
    for (const auto& element : value) append(message, element);
  }
}

template <class T>
T take(std::string_view& message) {
  T value{};
  if constexpr (TupleLike<T>) {
    std::apply([&]<class... Members>(Members&... members) { ((members = take<Members>(message)), ...); },
               value);
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    message.copy(reinterpret_cast<char*>(&value), sizeof value);
    message = message.substr(sizeof value);
  } else {
    for (auto left = take<std::size_t>(message); left > 0; --left) {
      if constexpr (requires { typename T::mapped_type; }) {
        value.insert(take<std::pair<typename T::key_type, typename T::mapped_type>>(message));
      } else {
        value.push_back(take<typename T::value_type>(message));
      }
    }
  }
  return value;
}

}  // namespace message_parts

template <class T>
std::string to_message(const T& value) {
  std::string message;
  message_parts::append(message, value);
  return message;
}

/// `T` must be the type that the message was made from.
template <class T>
T from_message(std::string_view message) {
  return message_parts::take<T>(message);
}

}  // namespace tandem::engine
