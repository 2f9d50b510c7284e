#pragma once

// The host's side of shaders/arrays/value_colors.cl.

#include <tandem/engine/paint.hpp>

#include "gpu/kernel_types.hpp"

namespace tandem::engine {

/// Magenta is in no built-in map, so a simulation that has blown up is plain to see.
inline constexpr Color default_nan_color = Color::hex(0xFF00FF);

/// Returns `scale`, or a linear one if no colour map could show the difference over `range`. A linear scale
/// keeps all the digits of values that lie close together.
Scale simplest_scale(Scale scale, ValueRange range);

/// Takes the range's `min` to 0 and its `max` to 1.
ToMap make_to_map(ValueRange range, Scale scale);

/// For a table from ColormapTables. `range` is that of the view's colour bar.
ValueColors make_value_colors(const ColorBy& mapped, ValueRange range);

/// The colours before the start of the table, after its end, and of NaN.
struct OuterColors {
  Color before;
  Color after;
  Color nan;
};
OuterColors outer_colors(const ColorBy& mapped, ValueRange range);

}  // namespace tandem::engine
