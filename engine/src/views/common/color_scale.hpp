#pragma once

// A view that maps values calls `add_color_scale` while it adds its items, and `color_scale` when they run.

#include "scene/canvas.hpp"
#include "scene/color_groups.hpp"
#include "scene/view.hpp"

namespace tandem::engine {

/// Surveys an array. If no span is needed, a picture that is saved waits for the extent, and a window shows
/// it some frames late.
ValueSurvey survey_values(const ViewContext& context, const Array& values, const Count& count, Scale scale,
                          bool needs_span);

/// Joins the view to its group, if it has one, and adds the annotation that shows `bar`, if it has a label.
/// The bar is filled in later in the frame. It, `mapped` and all that `surveyor` refers to must last as long
/// as the view.
void add_color_scale(const ViewContext& context, Items& items, const ColorBy& mapped, Surveyor surveyor,
                     const ColorBar& bar);
/// The same for the first `count` of `mapped.values`.
void add_color_scale(const ViewContext& context, Items& items, const ColorBy& mapped, const Count& count,
                     const ColorBar& bar);

/// The colour bar of `mapped` in this frame: the range that its values are mapped over, and their extent. If
/// the program gave no range, this waits for the device to find one.
ColorBar color_scale(const ViewContext& context, const ColorBy& mapped, const Surveyor& surveyor);
ColorBar color_scale(const ViewContext& context, const ColorBy& mapped, const Count& count);

}  // namespace tandem::engine
