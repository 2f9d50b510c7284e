#pragma once

#include <string_view>
#include <variant>

#include <tandem/engine/items.hpp>

#include "gpu/toolkit.hpp"

namespace tandem::engine {

/// A file in shaders/, or a shader of the program's own.
using ShaderChoice = std::variant<std::string_view, Shader>;

/// The shader as it is built with these switches.
ShaderProgram& shader_for(Toolkit& toolkit, const ShaderChoice& choice, const Toolkit::Switches& switches);

/// Sets a program's own uniforms. It warns once of each that the shader lacks, and throws `argument_mismatch`
/// for one of another type.
void set_own_uniforms(ShaderProgram& shader, const Uniforms& uniforms,
                      FragmentPart part = FragmentPart::all_opaque);

gl::Enum gl_primitive(Primitive primitive);

}  // namespace tandem::engine
