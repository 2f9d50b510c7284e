#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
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

  /// @{
  /// Returns this map with a colour of its own for the values under the range, for those over it, or for NaN.
  /// The colour may be translucent, or clear.
  constexpr Colormap with_under(Color color) const { return with(&Colormap::under_, color); }
  constexpr Colormap with_over(Color color) const { return with(&Colormap::over_, color); }
  constexpr Colormap with_nan(Color color) const { return with(&Colormap::nan_, color); }
  /// @}
  /// @{
  /// That colour, if the map has one.
  constexpr std::optional<Color> under() const { return under_; }
  constexpr std::optional<Color> over() const { return over_; }
  constexpr std::optional<Color> nan() const { return nan_; }
  /// @}

  /// Compares the colours, and whether the maps diverge.
  bool operator==(const Colormap&) const = default;

 private:
  friend bool is_diverging(const Colormap& map);
  friend Color sample(const Colormap& map, float position);
  struct BuiltIn {};

  constexpr Colormap(BuiltIn /*tag*/, std::size_t index) : built_in_(index) {}

  constexpr Colormap with(std::optional<Color> Colormap::* which, Color color) const {
    Colormap map = *this;
    map.*which = std::optional(color);
    return map;
  }

  std::optional<Color> under_;
  std::optional<Color> over_;
  std::optional<Color> nan_;
  /// Which built-in map it is, if `size_` is zero.
  std::size_t built_in_ = 0;
  std::size_t size_ = 0;
  bool is_diverging_ = false;
  /// The colours of a program's own map, each as 0xRRGGBB.
  std::array<std::uint32_t, 256> stops_{};
};

inline constexpr Colormap Colormap::viridis = Colormap(BuiltIn{}, 0);
inline constexpr Colormap Colormap::magma = Colormap(BuiltIn{}, 1);
inline constexpr Colormap Colormap::inferno = Colormap(BuiltIn{}, 2);
inline constexpr Colormap Colormap::plasma = Colormap(BuiltIn{}, 3);
inline constexpr Colormap Colormap::cividis = Colormap(BuiltIn{}, 4);
inline constexpr Colormap Colormap::gray = Colormap(BuiltIn{}, 5);
inline constexpr Colormap Colormap::coolwarm = Colormap(BuiltIn{}, 6).diverging();
inline constexpr Colormap Colormap::icefire = Colormap(BuiltIn{}, 7).diverging();

/// A whole number that stands for a kind of thing, such as a material.
struct Category {
  /// The number. Those of one view may differ by up to 2,000.
  std::int64_t value = 0;
  /// What the colour bar calls it.
  std::string name;
  /// It may be translucent, or clear. By default, a palette gives one for each place in the view's list.
  std::optional<Color> color = std::nullopt;

  /// Compares all fields.
  bool operator==(const Category&) const = default;
};

/// Returns the names of the built-in maps, from `viridis` to `icefire`.
std::span<const std::string_view> colormap_names();

/// Returns whether the map's automatic range is centred on zero.
bool is_diverging(const Colormap& map);

/// Returns the colour at `position`, which is clamped to [0, 1].
Color sample(const Colormap& map, float position);

}  // namespace tandem
