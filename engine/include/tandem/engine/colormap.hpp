#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include <tandem/engine/color.hpp>

namespace tandem {

/// Maps values to colours. It holds evenly spaced colours, from that of the lowest value to that of the
/// highest.
class Colormap {
 public:
  /// @{
  /// A built-in map that rises steadily in lightness.
  static const Colormap viridis, magma, inferno, plasma, cividis, gray;
  /// @}
  /// @{
  /// A built-in diverging map. The middle of `coolwarm` is light, and that of `icefire` is dark.
  static const Colormap coolwarm, icefire;
  /// @}

  /// Makes `viridis`.
  Colormap();
  /// Makes the built-in map at `index` of `colormap_names()`, as App::choice gives it. Throws
  /// `invalid_argument` if there is none.
  explicit Colormap(int index);
  /// Makes a map of your own. Alpha is ignored, and more than 256 colours are reduced to 256. Throws
  /// `invalid_argument` for fewer than two.
  explicit Colormap(std::span<const Color> colors);
  /// Makes a map of your own from a list in braces.
  Colormap(std::initializer_list<Color> colors) : Colormap(std::span(colors.begin(), colors.size())) {}

  /// Returns a map with the same colours whose automatic range is centred on zero.
  constexpr Colormap diverging() const {
    Colormap map = *this;
    map.is_diverging_ = true;
    return map;
  }

  /// Compares the colours, and whether the maps diverge.
  bool operator==(const Colormap&) const = default;

 private:
  friend bool is_diverging(const Colormap& map);
  friend Color sample(const Colormap& map, float position);
  struct Hex {};

  constexpr Colormap(Hex /*tag*/, std::initializer_list<std::uint32_t> colors) {
    for (const std::uint32_t rgb : colors) stops_[size_++] = rgb;
  }

  /// Each colour is stored as 0xRRGGBB.
  std::array<std::uint32_t, 256> stops_{};
  std::size_t size_ = 0;
  bool is_diverging_ = false;
};

// The first four are by Stéfan van der Walt and Nathaniel Smith, cividis is by Nuñez, Anderton and Renslow,
// and coolwarm is by Kenneth Moreland. Gray has even steps of CIE lightness.
// clang-format off
inline constexpr Colormap Colormap::viridis = Colormap(Hex{},
  {0x440154, 0x482475, 0x414487, 0x355F8D, 0x2A788E, 0x21918C, 0x22A884, 0x44BF70, 0x7AD151, 0xBDDF26, 0xFDE725});
inline constexpr Colormap Colormap::magma = Colormap(Hex{},
  {0x000004, 0x140E36, 0x3B0F70, 0x641A80, 0x8C2981, 0xB73779, 0xDE4968, 0xF7705C, 0xFE9F6D, 0xFECF92, 0xFCFDBF});
inline constexpr Colormap Colormap::inferno = Colormap(Hex{},
  {0x000004, 0x160B39, 0x420A68, 0x6A176E, 0x932667, 0xBC3754, 0xDD513A, 0xF37819, 0xFCA50A, 0xF6D746, 0xFCFFA4});
inline constexpr Colormap Colormap::plasma = Colormap(Hex{},
  {0x0D0887, 0x41049D, 0x6A00A8, 0x8F0DA4, 0xB12A90, 0xCC4778, 0xE16462, 0xF2844B, 0xFCA636, 0xFCCE25, 0xF0F921});
inline constexpr Colormap Colormap::cividis = Colormap(Hex{},
  {0x00224E, 0x083370, 0x35456C, 0x4F576C, 0x666970, 0x7D7C78, 0x948E77, 0xAEA371, 0xC8B866, 0xE5CF52, 0xFEE838});
inline constexpr Colormap Colormap::gray = Colormap(Hex{},
  {0x000000, 0x1B1B1B, 0x303030, 0x474747, 0x5E5E5E, 0x777777, 0x919191, 0xABABAB, 0xC6C6C6, 0xE2E2E2, 0xFFFFFF});
inline constexpr Colormap Colormap::coolwarm = Colormap(Hex{},
  {0x3B4CC0, 0x5977E3, 0x7B9FF9, 0x9EBEFF, 0xC0D4F5, 0xDDDCDC, 0xF2CBB7, 0xF7AC8E, 0xEE8468, 0xD65244, 0xB40426})
  .diverging();
inline constexpr Colormap Colormap::icefire = Colormap(Hex{},
  {0xD2F4FA, 0x6CC4E8, 0x3590D4, 0x2B5AA6, 0x1F305C, 0x12131A, 0x54202E, 0x9C2F36, 0xDC5A2C, 0xF7A54A, 0xFFEDBE})
  .diverging();
// clang-format on

/// Returns the names of the built-in maps, from `viridis` to `icefire`.
std::span<const std::string_view> colormap_names();

/// Returns whether the map's automatic range is centred on zero.
bool is_diverging(const Colormap& map);

/// Returns the colour at `position`, which is clamped to [0, 1].
Color sample(const Colormap& map, float position);

}  // namespace tandem
