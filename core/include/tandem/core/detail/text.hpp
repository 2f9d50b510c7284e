#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tandem {

/// Returns the byte order mark that `bytes` start with, or an empty view if there is none.
std::string_view byte_order_mark(std::string_view bytes);

/// Converts a file's bytes to UTF-8 without a byte order mark. The mark tells the encoding, and bytes without
/// one stay as they are.
std::string decode_text(std::string_view bytes);

bool is_utf8(std::string_view text);

/// Parses the whole of `text` as a number, in any locale. Returns nothing if it is none, or `T` cannot hold
/// it. It may start with '+'. An integer type takes a `base`, and a floating-point type also reads "nan" and
/// "inf".
template <class T>
std::optional<T> parse_number(std::string_view text, auto... base) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Moves `position` back to the start of the UTF-8 character that it lies in, so that `text` can be cut
/// there.
std::size_t character_start(std::string_view text, std::size_t position);

/// Returns `text` without white space at either end.
std::string_view trim(std::string_view text);

/// Returns `text` with its ASCII letters in lower case, whatever the locale.
std::string to_lower(std::string_view text);

/// Removes the first line and exactly one ending (LF, CRLF or CR) from `text`, and returns the line.
std::string_view take_line(std::string_view& text);

/// Splits `text` at any of `separators`, and leaves out empty pieces.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
/// Splits `text` at white space.
std::vector<std::string_view> split_words(std::string_view text);

}  // namespace tandem
