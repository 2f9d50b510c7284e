#pragma once

// The overlay's panels that have no state.

#include <span>

#include <tandem/interop/bridge.hpp>

#include "util/parameter_controls.hpp"

namespace tandem::engine {

void draw_parameters(std::span<const DeclaredParameter> parameters);

/// Shows the active transport and the reason for it, each verdict, and the button that forces host-copy.
void draw_transport(Bridge& bridge);

}  // namespace tandem::engine
