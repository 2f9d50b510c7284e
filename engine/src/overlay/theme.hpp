#pragma once

#include <cstdint>

#include <tandem/engine/widgets.hpp>

namespace tandem::engine {

/// The overlay's colours, packed as ImGui expects. The charts' colours stay distinct for colour-blind users.
namespace palette {

constexpr std::uint32_t packed(std::uint32_t rgb, std::uint32_t alpha = 0xFF) {
  return alpha << 24 | (rgb & 0xFFU) << 16 | (rgb & 0xFF00U) | rgb >> 16;
}

inline constexpr std::uint32_t text = widgets::plain;
inline constexpr std::uint32_t dim = widgets::dim;
inline constexpr std::uint32_t well = packed(0x0A0C10, 0xC0);
inline constexpr std::uint32_t good = packed(0x5FD3A0);
inline constexpr std::uint32_t caution = widgets::caution;
inline constexpr std::uint32_t bad = packed(0xFF8272);

// Each of the following has one meaning. The first ones are kinds and places of memory.
inline constexpr std::uint32_t render = packed(0xC585C0);
inline constexpr std::uint32_t shared = packed(0x35B58B);
inline constexpr std::uint32_t compute = packed(0x4A9FE3);
inline constexpr std::uint32_t packed_copies = packed(0x2F6FB0);
inline constexpr std::uint32_t pool = packed(0x4B5466);
inline constexpr std::uint32_t host = packed(0xE8A33D);
inline constexpr std::uint32_t disk = packed(0xDB5F45);
inline constexpr std::uint32_t other_card = packed(0x9099AA);

// These are the parts of a frame's time.
inline constexpr std::uint32_t kernels = packed(0x7FE3EC);
inline constexpr std::uint32_t restores = packed(0xF2EA5C);
inline constexpr std::uint32_t evictions = packed(0x9A6A45);
inline constexpr std::uint32_t hand_overs = packed(0x6F9A1F);
inline constexpr std::uint32_t waits = packed(0x2E2C63);
inline constexpr std::uint32_t drawing = packed(0x7A66F0);
inline constexpr std::uint32_t program = packed(0xDAD2C2);

}  // namespace palette

/// Sets ImGui's style, with all sizes multiplied by `scale`.
void apply_theme(float scale);

}  // namespace tandem::engine
