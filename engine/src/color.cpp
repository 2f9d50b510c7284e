#include <tandem/engine/color.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace tandem {
namespace {

constexpr std::array<std::string_view, 8> map_names{"viridis", "magma", "inferno",  "plasma",
                                                    "cividis", "gray",  "coolwarm", "icefire"};

// Evenly spaced stops. The first four maps are by Stéfan van der Walt and Nathaniel Smith, cividis is by
// Nuñez, Anderton and Renslow, and coolwarm is by Kenneth Moreland. Gray has even steps of CIE lightness.
using Stops = std::array<std::uint32_t, 11>;
// clang-format off
constexpr std::array<Stops, map_names.size()> map_stops{{
  {0x440154, 0x482475, 0x414487, 0x355F8D, 0x2A788E, 0x21918C, 0x22A884, 0x44BF70, 0x7AD151, 0xBDDF26, 0xFDE725},
  {0x000004, 0x140E36, 0x3B0F70, 0x641A80, 0x8C2981, 0xB73779, 0xDE4968, 0xF7705C, 0xFE9F6D, 0xFECF92, 0xFCFDBF},
  {0x000004, 0x160B39, 0x420A68, 0x6A176E, 0x932667, 0xBC3754, 0xDD513A, 0xF37819, 0xFCA50A, 0xF6D746, 0xFCFFA4},
  {0x0D0887, 0x41049D, 0x6A00A8, 0x8F0DA4, 0xB12A90, 0xCC4778, 0xE16462, 0xF2844B, 0xFCA636, 0xFCCE25, 0xF0F921},
  {0x00224E, 0x083370, 0x35456C, 0x4F576C, 0x666970, 0x7D7C78, 0x948E77, 0xAEA371, 0xC8B866, 0xE5CF52, 0xFEE838},
  {0x000000, 0x1B1B1B, 0x303030, 0x474747, 0x5E5E5E, 0x777777, 0x919191, 0xABABAB, 0xC6C6C6, 0xE2E2E2, 0xFFFFFF},
  {0x3B4CC0, 0x5977E3, 0x7B9FF9, 0x9EBEFF, 0xC0D4F5, 0xDDDCDC, 0xF2CBB7, 0xF7AC8E, 0xEE8468, 0xD65244, 0xB40426},
  {0xD2F4FA, 0x6CC4E8, 0x3590D4, 0x2B5AA6, 0x1F305C, 0x12131A, 0x54202E, 0x9C2F36, 0xDC5A2C, 0xF7A54A, 0xFFEDBE},
}};
// clang-format on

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

std::span<const std::string_view> colormap_names() { return map_names; }

bool is_diverging(Colormap map) { return map == Colormap::coolwarm || map == Colormap::icefire; }

Color sample(Colormap map, float position) {
  const Stops& stops = map_stops.at(static_cast<std::size_t>(map));
  const float scaled = saturate(position) * static_cast<float>(stops.size() - 1);
  const std::size_t index = std::min(static_cast<std::size_t>(scaled), stops.size() - 2);
  const float share = scaled - static_cast<float>(index);
  const Color low = Color::hex(stops[index]);
  const Color high = Color::hex(stops[index + 1]);
  return {std::lerp(low.red, high.red, share), std::lerp(low.green, high.green, share),
          std::lerp(low.blue, high.blue, share)};
}

}  // namespace tandem
