#pragma once

#include <span>

#include "scene/figure_layout.hpp"

namespace tandem::engine {

/// Runs the viewports' annotations, lays out the figure, and draws its axes, text, titles, bars and plots.
/// The first viewport must be the frame's own.
void draw_figure(ImDrawList& list, std::span<const ViewportState* const> viewports,
                 std::span<const PlotContent> plots, const CanvasStyle& style, float covered_width);

/// Draws the axes of a viewport, and returns what they take up together. `rooms` are in its own pixels.
std::optional<AxesExtent> draw_axes(Canvas& canvas, const LateAnnotations& late,
                                    std::span<const ScreenRect> rooms);

}  // namespace tandem::engine
