#pragma once

#include <span>
#include <vector>

#include "scene/viewport_state.hpp"

namespace tandem::engine {

/// Sorts views by their kind, their looks and the names of their arrays. Where two lie at the very same
/// depth, that order decides which one shows, so the order of the `draw` calls never does. A view that keeps
/// its order stays between the views that were drawn before and after it.
std::vector<ViewportState::PlacedView> in_drawing_order(std::span<const ViewportState::PlacedView> views);

}  // namespace tandem::engine
