#include "common/text.hpp"

#include <algorithm>
#include <charconv>

#include <tandem/core/error.hpp>

namespace tandem::io {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

// Pads each run of digits to one length, after which plain comparison is natural.
std::string natural_key(std::string_view name) {
  constexpr std::size_t padded_digits = 24;
  std::string key;
  for (std::size_t i = 0; i < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", i), name.size()) - i;
    if (digits > 0 && digits < padded_digits) key.append(padded_digits - digits, '0');
    key += name.substr(i, std::max<std::size_t>(digits, 1));
    i += std::max<std::size_t>(digits, 1);
  }
  return to_lower(key);
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, begin);
    words.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return words;
}

bool is_one_of(std::string_view word, std::string_view choices) {
  return std::ranges::count(split(choices, "|"), word) > 0;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line(text.begin(),
                              std::ranges::find_if(text, [](char c) { return is_line_end(c); }));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

std::optional<double> parse_number(std::string_view text) {
  if (const std::optional<double> value = parse_whole<double>(text)) return value;
  const std::size_t fortran_exponent = text.find_first_of("dD");
  if (fortran_exponent == std::string_view::npos) return std::nullopt;
  std::string plain(text);
  plain[fortran_exponent] = 'e';
  return parse_whole<double>(plain);
}

std::optional<std::int64_t> parse_integer(std::string_view text) { return parse_whole<std::int64_t>(text); }

std::string short_excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return excerpt(text.size() > longest ? shown + "..." : shown);
}

bool natural_less(std::string_view a, std::string_view b) {
  return std::pair(natural_key(a), a) < std::pair(natural_key(b), b);
}

}  // namespace tandem::io
