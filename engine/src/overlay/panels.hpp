#pragma once

// The overlay's panels that have no state.

#include <span>

#include <tandem/compute/stream.hpp>
#include <tandem/engine/camera.hpp>
#include <tandem/interop/bridge.hpp>

#include "util/parameter_controls.hpp"

namespace tandem::engine {

void draw_parameters(std::span<const DeclaredParameter> parameters);

/// Offers the standard views, parallel projection and framing anew, for all of these cameras at once. There
/// must be at least one.
void draw_camera_controls(std::span<Camera* const> cameras);

/// Shows each stream's rate, drops and latency, if the Device has any streams.
void draw_streams(const Device& device);

/// Shows one line on how data gets to GL. It opens to the reason, each verdict, and the button that forces
/// host-copy.
void draw_transport(Bridge& bridge);

}  // namespace tandem::engine
