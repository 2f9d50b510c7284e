#pragma once

#include <span>
#include <string>
#include <string_view>

#include "scene/plot_drawing.hpp"

namespace tandem::engine {

/// The first line, by which an earlier file of plots is recognised.
inline constexpr std::string_view plots_csv_header = "plot,series,x,y,y_min,y_max\n";

/// A row for each point. Numbers read back exactly, and a spreadsheet takes no name for a formula.
std::string plots_csv(std::span<const PlotContent> plots);

}  // namespace tandem::engine
