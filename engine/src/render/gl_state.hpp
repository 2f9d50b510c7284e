#pragma once

namespace tandem::engine {

/// Puts back the defaults of all the GL state that the engine's passes depend on, whoever has changed it.
void reset_gl_state();

}  // namespace tandem::engine
