#pragma once

#include <span>
#include <vector>

#include <tandem/engine/colormap.hpp>
#include <tandem/engine/geometry.hpp>

namespace tandem::engine {

/// By how much the values of a view's categories may differ.
inline constexpr int widest_categories = 2000;

/// The colour of the category at `index` of a list.
Color category_color(std::span<const Category> categories, std::size_t index);

/// From one below the least of the categories' values to one above the greatest. There must be some.
ValueRange category_range(std::span<const Category> categories);

/// A colour for each whole number of that range. Those that are no category get `unnamed`.
std::vector<Color> category_table(std::span<const Category> categories, Color unnamed);

}  // namespace tandem::engine
