#pragma once

#include "gpu/shader_choice.hpp"
#include "views/common/staging.hpp"

namespace tandem::engine {

/// Puts a shader that includes paint.glsl to use, set up for `paint`, whose array is `staged`. `range` is
/// that of its colour bar.
ShaderProgram& use_painted_shader(const ViewContext& context, const ShaderChoice& file, const Paint& paint,
                                  const StagedArray& staged, ValueRange range,
                                  Toolkit::Switches switches = {});

/// Sets the uniform of placement.glsl for float positions that count from `origin`.
void place_from(const ViewContext& context, const ShaderProgram& shader, glm::dvec3 origin);

}  // namespace tandem::engine
