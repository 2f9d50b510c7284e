#pragma once

#include <tandem/cluster/cluster.hpp>

namespace tandem::test {

/// Draws nine viewports, each with views of another kind, whose data the ranks divide.
void draw_scenes(App& app);

/// Advances grids of many shapes both in one piece and shared, and throws if the results differ.
void compare_grids(App& app);

/// Advances a grid with a kernel that reads farther than its halo.
void reach_beyond_halo(App& app);
/// Advances a grid with fixed edges with a kernel that wraps round.
void wrap_unannounced(App& app);

}  // namespace tandem::test
