#include <tandem/engine/color.hpp>

#include <algorithm>
#include <cmath>

namespace tandem {
namespace {

float srgb_to_linear(float value) {
  return value <= 0.04045f ? value / 12.92f : std::pow((value + 0.055f) / 1.055f, 2.4f);
}

/// Clamps to [0, 1], NaN to 0.
float saturate(float value) { return value > 0.0f ? std::min(value, 1.0f) : 0.0f; }

}  // namespace

glm::vec4 Color::linear() const {
  return {srgb_to_linear(red), srgb_to_linear(green), srgb_to_linear(blue), alpha};
}

std::uint32_t Color::packed() const {
  const auto byte = [](float value) {
    return static_cast<std::uint32_t>(std::lround(saturate(value) * 255.0f));
  };
  return byte(red) | byte(green) << 8 | byte(blue) << 16 | byte(alpha) << 24;
}

}  // namespace tandem
