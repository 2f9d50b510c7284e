#pragma once

#include <span>

#include <tandem/interop/detail/gl/objects.hpp>

namespace tandem::engine {

/// What `reset_gl_state` sets with `glEnable` or `glDisable`, and with `glPixelStorei`.
std::span<const gl::Enum> gl_capabilities();
std::span<const gl::Enum> gl_pixel_settings();

/// Resets all the GL state that the engine's passes depend on, since the program's own GL calls may have
/// changed any of it.
void reset_gl_state();

}  // namespace tandem::engine
