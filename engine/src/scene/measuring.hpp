#pragma once

// Starts measurements on the device. None of these functions waits. Each throws `invalid_argument` for a
// description that makes no sense.

#include <functional>
#include <span>
#include <vector>

#include <tandem/engine/measure.hpp>

#include "gpu/toolkit.hpp"
#include "scene/plot_drawing.hpp"

namespace tandem::engine {

/// A result on its way from the device.
template <class Result>
struct Pending {
  UntypedReadback bytes;
  std::function<Result(std::span<const std::byte>)> decode;
};

using PlotPoints = std::vector<PlotPoint>;

/// If `shown` is given, evenly spaced elements that lie far outside it are left out.
Pending<PlotPoints> start_measuring(Toolkit& toolkit, const Curve& curve, std::optional<ValueRange> shown);
Pending<PlotPoints> start_measuring(Toolkit& toolkit, const ValueCounts& counts);
Pending<PlotPoints> start_measuring(Toolkit& toolkit, const Profile& profile);
Pending<Statistics> start_measuring(Toolkit& toolkit, const CellArray& cells,
                                    const std::optional<Bounds>& region);

}  // namespace tandem::engine
