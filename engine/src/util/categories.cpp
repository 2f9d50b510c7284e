#include "util/categories.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tandem::engine {

Color category_color(std::span<const Category> categories, std::size_t index) {
  // The first seven are Masataka Okabe and Kei Ito's, which most colour-blind people can tell apart.
  static constexpr std::array<std::uint32_t, 12> palette{0x0072B2, 0xE69F00, 0x009E73, 0xD55E00,
                                                         0x56B4E9, 0xCC79A7, 0xF0E442, 0x6F4BB0,
                                                         0x999999, 0x8A5A32, 0x9ED672, 0xA3203F};
  if (categories[index].color) return *categories[index].color;
  if (index < palette.size()) return Color::hex(palette[index]);
  // Further hues are a golden angle apart, at three levels of lightness.
  const auto channel = [index](double phase) {
    return static_cast<float>(0.4 + 0.15 * static_cast<double>(index % 3) +
                              0.28 * std::cos(2.399963 * static_cast<double>(index) + phase));
  };
  return {channel(0), channel(2.094395), channel(4.18879)};
}

ValueRange category_range(std::span<const Category> categories) {
  const auto [least, greatest] = std::ranges::minmax_element(categories, {}, &Category::value);
  return {static_cast<double>(least->value) - 1, static_cast<double>(greatest->value) + 1};
}

std::vector<Color> category_table(std::span<const Category> categories, Color unnamed) {
  const ValueRange range = category_range(categories);
  std::vector<Color> table(static_cast<std::size_t>(range.max - range.min) + 1, unnamed);
  for (std::size_t i = 0; i < categories.size(); ++i)
    table[categories[i].value - static_cast<std::int64_t>(range.min)] = category_color(categories, i);
  return table;
}

}  // namespace tandem::engine
