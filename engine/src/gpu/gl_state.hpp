#pragma once

namespace tandem::engine {

/// Resets all the GL state that the engine's passes depend on, since the program's own GL calls may have
/// changed any of it.
void reset_gl_state();

}  // namespace tandem::engine
