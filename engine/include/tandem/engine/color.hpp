#pragma once

#include <cstdint>

#include <glm/vec4.hpp>

namespace tandem {

/// An sRGB colour with an opacity, as colour pickers give it. Kernels take it as a `float4`.
struct alignas(16) Color {
  /// The type of each channel, by which buffers recognise a Color as a vector of floats.
  using value_type = float;

  /// @{
  /// An sRGB channel, from 0 to 1.
  float red = 1.0f;
  float green = 1.0f;
  float blue = 1.0f;
  /// @}
  /// The opacity, from 0 to 1.
  float alpha = 1.0f;

  /// Makes an opaque colour from 0xRRGGBB.
  static constexpr Color hex(std::uint32_t rgb) {
    const auto channel = [rgb](int shift) { return static_cast<float>((rgb >> shift) & 0xFFU) / 255.0f; };
    return {channel(16), channel(8), channel(0)};
  }
  /// No colour at all.
  static const Color clear;
  /// Returns the colour in linear light, where colours can be added and shaded.
  glm::vec4 linear() const;
  /// Returns four sRGB bytes with red in the lowest, which is the form of colours in buffers of
  /// `std::uint32_t`.
  std::uint32_t packed() const;

  /// Compares all channels.
  bool operator==(const Color&) const = default;
};

inline constexpr Color Color::clear{0.0f, 0.0f, 0.0f, 0.0f};

}  // namespace tandem
