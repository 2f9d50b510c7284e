#include <tandem/io/detail/text.hpp>

#include <algorithm>

#include <tandem/core/error.hpp>

namespace tandem::io {
namespace {

bool is_control(unsigned char c) { return c < ' ' || c == 0x7F; }

// Pads each run of digits to the same length, so that comparing the keys as text gives natural order.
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

bool is_one_of(std::string_view word, std::string_view choices) {
  return std::ranges::count(split(choices, "|"), word) > 0;
}

std::optional<double> parse_real(std::string_view text) {
  if (const std::optional<double> value = parse_number<double>(text)) return value;
  const std::size_t fortran_exponent = text.find_first_of("dD");
  if (fortran_exponent == std::string_view::npos) return std::nullopt;
  std::string plain(text);
  plain[fortran_exponent] = 'e';
  return parse_number<double>(plain);
}

std::optional<std::vector<double>> parse_reals(std::string_view text, std::string_view separators) {
  std::vector<double> numbers;
  for (const std::string_view word : split(text, separators)) {
    if (!parse_real(word)) return std::nullopt;
    numbers.push_back(*parse_real(word));
  }
  return numbers;
}

std::string short_excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, character_start(text, longest)));
  std::ranges::replace_if(shown, is_control, ' ');
  return excerpt(text.size() > longest ? shown + "..." : shown);
}

std::string printable(std::string_view text) {
  std::string shown = Error(ErrorCode::file_format, "", std::string(text)).what();
  std::ranges::replace_if(shown, is_control, ' ');
  return shown;
}

std::vector<std::string> words_in(std::string_view text) {
  const auto is_lower = [&](std::size_t i) { return i < text.size() && text[i] >= 'a' && text[i] <= 'z'; };
  const auto is_upper = [&](std::size_t i) { return i < text.size() && text[i] >= 'A' && text[i] <= 'Z'; };
  std::vector<std::string> words;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!is_lower(i) && !is_upper(i)) continue;
    const bool continues_word =
        is_lower(i) ? is_lower(i - 1) || is_upper(i - 1) : is_upper(i - 1) && !is_lower(i + 1);
    if (!continues_word) words.emplace_back();
    words.back() += to_lower(text.substr(i, 1));
  }
  return words;
}

bool natural_less(std::string_view a, std::string_view b) {
  return std::pair(natural_key(a), a) < std::pair(natural_key(b), b);
}

}  // namespace tandem::io
