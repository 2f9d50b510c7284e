#pragma once

#include "views/canvas.hpp"
#include "views/drawing.hpp"

namespace tandem::engine {

/// `range`, or if it is empty, a range around it.
ValueRange widened_if_empty(ValueRange range);

/// The range that a view maps its values over in this frame, and how far they reach, as its colour bar.
///
/// Without a range of the program's, it waits for the device to find one. With one, only a bar that is shown
/// needs the values' extent: a picture that is saved waits for that, and a window shows it some frames late.
ColorBar color_scale(const ViewContext& context, const ColorBy& mapped, const Count& count);

}  // namespace tandem::engine
