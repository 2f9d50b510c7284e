#pragma once

#include <tandem/io/points.hpp>

namespace tandem::io {

/// The numbers below `count`, in an order in which any first few are spread evenly over them all.
std::vector<std::uint64_t> spread_order(std::uint64_t count);

/// The points of a source's preview, as a source of their own. It is null if the source has no preview, or is
/// so small that all of it loads as soon.
std::shared_ptr<const PointSource> preview_of(std::shared_ptr<const PointSource> source,
                                              std::uint64_t estimated_count);

}  // namespace tandem::io
