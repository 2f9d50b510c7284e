#pragma once

#include "gpu/shader_choice.hpp"
#include "views/common/staging.hpp"

namespace tandem::engine {

/// Puts a shader that includes paint.glsl to use, set up for `paint`, whose array is `staged`. `range` is
/// that of its colour bar.
ShaderProgram& use_painted_shader(const ViewContext& context, const ShaderChoice& file, const Paint& paint,
                                  const StagedArray& staged, ValueRange range,
                                  Toolkit::Switches switches = {});

}  // namespace tandem::engine
