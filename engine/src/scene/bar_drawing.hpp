#pragma once

#include <vector>

#include "scene/canvas.hpp"

namespace tandem::engine {

/// Unites the bars that differ only in their extent, and sorts them by their contents, so that the order of
/// the `draw` calls has no effect.
std::vector<ColorBar> distinct_bars(const std::vector<ColorBar>& bars);

/// How deep a strip must be for a bar with its numbers and label, if it is `length` long and lies along
/// `layout.edge`. It allows for numbers of ordinary width, so that it seldom changes with the range.
float bar_depth(const Canvas& canvas, const ColorBar& bar, const BarLayout& layout, float length);

/// The part of a strip's length that the bar takes up if there are no axes for it to line up with.
float usual_bar_length(const Canvas& canvas, const BarLayout& layout, float strip_length);

/// Draws a bar that is `length` long, at the inner side of `strip`. Its middle is as near to `middle`, a
/// coordinate along the strip, as the numbers at its ends allow.
void draw_bar(Canvas& canvas, const ColorBar& bar, const BarLayout& layout, const ScreenRect& strip,
              float middle, float length);

/// Throws `invalid_argument` for a field that makes no sense.
void check_bar_layout(const BarLayout& layout);

}  // namespace tandem::engine
