#pragma once

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

/// Runs a shader that includes compositor/samples.glsl for each pixel of the viewport, over what
/// `opaque_pass` with these options and the SampleDraws have left. `prepare` gets the shader once it is in
/// use.
void run_over_samples(PassContext& context, OpaqueOptions options, std::string_view file,
                      Toolkit::Switches switches,
                      const std::function<void(const ShaderProgram&)>& prepare = {});

}  // namespace tandem::engine
