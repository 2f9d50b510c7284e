#pragma once

#include "scene/canvas.hpp"
#include "scene/view.hpp"

namespace tandem::engine {

/// Returns `range`, or a range around it if its ends are equal.
ValueRange widened_if_empty(ValueRange range);

/// The colour bar of `mapped` in this frame: the range that its values are mapped over, and their extent.
///
/// If the program gave no range, this waits for the device to find one. Otherwise the extent is needed only
/// for a bar that is shown. A picture that is saved waits for it, and a window shows it some frames late.
ColorBar color_scale(const ViewContext& context, const ColorBy& mapped, const Count& count);

/// Adds the annotation that shows `bar`, if `label` asks for one. The bar may be filled in later in the
/// frame.
void add_color_bar(Items& items, const std::string& label, const ColorBar& bar);

}  // namespace tandem::engine
