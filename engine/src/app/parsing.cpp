#include "app/parsing.hpp"

#include <algorithm>
#include <cmath>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::engine {

std::optional<std::uint64_t> parse_count(std::string_view text) {
  int shift = 0;
  for (const auto& [suffix, bits] : {std::pair{"k", 10}, {"m", 20}, {"g", 30}}) {
    if (to_lower(text).ends_with(suffix)) shift = bits;
  }
  if (shift != 0) text.remove_suffix(1);
  const double value = std::ldexp(parse_number<double>(trim(text)).value_or(-1.0), shift);
  if (value < 0.0 || value >= 0x1p53 || value != std::floor(value)) return std::nullopt;
  return static_cast<std::uint64_t>(value);
}

glm::ivec2 parse_picture_size(std::string_view text) {
  constexpr int largest = 16384;
  if (const std::size_t cross = text.find_first_of("xX"); cross != std::string_view::npos) {
    const int width = parse_number<int>(trim(text.substr(0, cross))).value_or(0);
    const int height = parse_number<int>(trim(text.substr(cross + 1))).value_or(0);
    if (std::min(width, height) >= 1 && std::max(width, height) <= largest) return {width, height};
  }
  throw make_error(ErrorCode::usage, text,
                   "'{}' is not a picture size. Give a width and a height from 1 to {}, as in 1280x720.",
                   text, largest);
}

std::chrono::milliseconds parse_seconds(std::string_view text) {
  const std::optional<double> seconds = parse_number_within(text, 0.0, 1e6);
  if (!seconds)
    throw make_error(ErrorCode::usage, text, "'{}' is not a number of seconds from 0 to 1000000.", text);
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(*seconds));
}

std::optional<bool> parse_switch(std::string_view text) {
  const std::string word = to_lower(text);
  for (const auto& [yes, no] : {std::pair{"on", "off"}, {"true", "false"}, {"yes", "no"}, {"1", "0"}}) {
    if (word == yes || word == no) return word == yes;
  }
  return std::nullopt;
}

std::optional<Color> parse_color(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  const std::optional<std::uint32_t> digits = parse_number<std::uint32_t>(text, 16);
  if (!digits || text.starts_with('+') || (text.size() != 6 && text.size() != 8)) return std::nullopt;
  if (text.size() == 6) return Color::hex(*digits);
  Color color = Color::hex(*digits >> 8);
  color.alpha = static_cast<float>(*digits & 0xFFU) / 255.0f;
  return color;
}

}  // namespace tandem::engine
