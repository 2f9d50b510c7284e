#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <tandem/core/detail/text.hpp>

namespace tandem::io {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// Whether `word` is among `choices`, which are written "a|b|c".
bool is_one_of(std::string_view word, std::string_view choices);

/// Parses as `parse_number<double>` does, and also accepts Fortran's exponent, as in "1D3".
std::optional<double> parse_real(std::string_view text);
/// The same for each word between any of `separators`. Returns nothing if one of them is not a number.
std::optional<std::vector<double>> parse_reals(std::string_view text, std::string_view separators);

/// Prepares a piece of a file for an Error's message: shortens it, replaces control characters, and marks it
/// as an `excerpt`.
std::string short_excerpt(std::string_view text);

/// Returns `text` with a space for each control character, and without the marks of excerpts.
std::string printable(std::string_view text);

/// The runs of letters, in lower case. "gpsAltitude_m" has "gps", "altitude" and "m", and "ZUp" has "z" and
/// "up".
std::vector<std::string> words_in(std::string_view text);

/// Orders names as people do, with "slice2" before "Slice10".
bool natural_less(std::string_view a, std::string_view b);

}  // namespace tandem::io
