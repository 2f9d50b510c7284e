#pragma once

#include <cstdint>

#include <glm/vec4.hpp>

namespace tandem {

/// A colour as colour pickers give it: sRGB from 0 to 1, and opacity. Kernels take it as a `float4`.
struct alignas(16) Color {
  using value_type = float;

  float red = 1.0f;
  float green = 1.0f;
  float blue = 1.0f;
  float alpha = 1.0f;

  /// From 0xRRGGBB.
  static constexpr Color hex(std::uint32_t rgb) {
    const auto channel = [rgb](int shift) { return static_cast<float>((rgb >> shift) & 0xFFU) / 255.0f; };
    return {channel(16), channel(8), channel(0)};
  }
  /// In linear light, where colours can be added and shaded.
  glm::vec4 linear() const;
  /// Four sRGB bytes, red in the lowest: the form of colours in buffers of `std::uint32_t`.
  std::uint32_t packed() const;

  bool operator==(const Color&) const = default;
};

}  // namespace tandem
