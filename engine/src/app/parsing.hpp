#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include <glm/vec2.hpp>

#include <tandem/core/detail/text.hpp>
#include <tandem/engine/color.hpp>

namespace tandem::engine {

/// The number that is all of `text`, if it lies from `min` to `max`. NaN never does.
template <class T>
std::optional<T> parse_number_within(std::string_view text, T min, T max) {
  const std::optional<T> value = parse_number<T>(trim(text));
  return value && *value >= min && *value <= max ? value : std::nullopt;
}

/// A whole number below 2^53, so that a few can be added without overflow; also as "2e6", or as "64k" or
/// "1.5M" in powers of 1024.
std::optional<std::uint64_t> parse_count(std::string_view text);

/// "1280x720". Throws `usage` for anything else, or for a side outside 1 to 16384.
glm::ivec2 parse_picture_size(std::string_view text);

/// "2.5". Throws `usage` for anything else, or for less than 0 or more than a million.
std::chrono::milliseconds parse_seconds(std::string_view text);

/// "on", "true", "yes" or "1", or their opposites, in any letter case.
std::optional<bool> parse_switch(std::string_view text);

/// "#ff8800", or "#ff880080" with an alpha. The '#' may be left out.
std::optional<Color> parse_color(std::string_view text);

}  // namespace tandem::engine
