#pragma once

// The overlay's panels that keep nothing from frame to frame.

#include <span>

#include <tandem/interop/bridge.hpp>

#include "util/parameter_controls.hpp"

namespace tandem::engine {

void draw_parameters(std::span<const DeclaredParameter> parameters);

/// The transport, why it is that one, each verdict, and the switch to host-copy.
void draw_transport(Bridge& bridge);

}  // namespace tandem::engine
