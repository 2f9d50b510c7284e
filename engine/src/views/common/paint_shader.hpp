#pragma once

#include <string_view>

#include "views/common/staging.hpp"

namespace tandem::engine {

/// Puts a shader that includes paint.glsl to use, set up for `paint`, whose array is `staged`.
const ShaderProgram& use_painted_shader(const ViewContext& context, std::string_view file, const Paint& paint,
                                        const StagedArray& staged, Toolkit::Switches switches = {});

}  // namespace tandem::engine
