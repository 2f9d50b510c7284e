#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tandem {

/// The byte order mark that `bytes` start with; empty if there is none.
std::string_view byte_order_mark(std::string_view bytes);

/// A file's bytes as UTF-8 without a byte order mark. The mark tells the encoding, and bytes without one stay
/// as they are.
std::string decode_text(std::string_view bytes);

bool is_utf8(std::string_view text);

/// The number that is the whole of `text`, in any locale, if `T` can hold it. It may start with '+'. An
/// integer type takes a `base`; a floating-point type also reads "nan" and "inf".
template <class T>
std::optional<T> parse_number(std::string_view text, auto... base) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// `position`, or the start of the UTF-8 character that it lies within, where `text` may be cut.
std::size_t character_start(std::string_view text, std::size_t position);

/// Without white space at either end.
std::string_view trim(std::string_view text);

/// With ASCII letters in lower case, whatever the locale.
std::string to_lower(std::string_view text);

/// Removes the first line and exactly one ending (LF, CRLF or CR) from `text`, and returns the line.
std::string_view take_line(std::string_view& text);

/// The non-empty runs between any of `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
/// The same between white space.
std::vector<std::string_view> split_words(std::string_view text);

}  // namespace tandem
