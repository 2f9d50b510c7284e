#pragma once

#include <cstdint>

namespace tandem::engine {

/// The overlay's colours, packed as ImGui expects. The charts' colours stay distinct for colour-blind users.
namespace palette {

constexpr std::uint32_t packed(std::uint32_t rgb, std::uint32_t alpha = 0xFF) {
  return alpha << 24 | (rgb & 0xFFU) << 16 | (rgb & 0xFF00U) | rgb >> 16;
}

inline constexpr std::uint32_t text = packed(0xE4E8F0);
inline constexpr std::uint32_t dim = packed(0x98A1B2);
inline constexpr std::uint32_t well = packed(0x0A0C10, 0xC0);
inline constexpr std::uint32_t good = packed(0x5FD3A0);
inline constexpr std::uint32_t caution = packed(0xF5B54D);
inline constexpr std::uint32_t bad = packed(0xFF8272);

inline constexpr std::uint32_t blue = packed(0x4A9FE3);
inline constexpr std::uint32_t orange = packed(0xE8A33D);
inline constexpr std::uint32_t red = packed(0xDB5F45);
inline constexpr std::uint32_t green = packed(0x35B58B);
inline constexpr std::uint32_t purple = packed(0xC585C0);
inline constexpr std::uint32_t slate = packed(0x4B5466);
inline constexpr std::uint32_t silver = packed(0x9099AA);

}  // namespace palette

/// Sets ImGui's style, with all sizes multiplied by `scale`.
void apply_theme(float scale);

}  // namespace tandem::engine
