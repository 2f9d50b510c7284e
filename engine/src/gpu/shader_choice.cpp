#include "gpu/shader_choice.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <array>

#include "util/internals.hpp"

namespace tandem::engine {

ShaderProgram& shader_for(Toolkit& toolkit, const ShaderChoice& choice, const Toolkit::Switches& switches) {
  if (const auto* file = std::get_if<std::string_view>(&choice)) return toolkit.shader(*file, switches);
  return Internals::program(std::get<Shader>(choice)).variant(macros_of(switches));
}

void set_own_uniforms(ShaderProgram& shader, const Uniforms& uniforms, FragmentPart part) {
  for (const auto& [name, value] : uniforms) {
    // A shader that is built for picking has no use for the uniforms of its colour.
    if (!shader.set(name.c_str(), value) && part != FragmentPart::picking)
      shader.warn_of_unused_uniform(name);
    if (glGetError() == GL_NO_ERROR) continue;
    throw Error(
        ErrorCode::argument_mismatch, name,
        fmt::format(
            "the uniform '{}' has another type in the shader. Give 1.0f for a float and 1 for an int.",
            name));
  }
}

gl::Enum gl_primitive(Primitive primitive) {
  constexpr std::array<GLenum, 5> primitives{GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_TRIANGLES,
                                             GL_TRIANGLE_STRIP};
  return primitives.at(static_cast<std::size_t>(primitive));
}

}  // namespace tandem::engine

namespace tandem {

void Shader::use(FragmentPart part, const Uniforms& uniforms) const {
  engine::ShaderProgram& shader =
      engine::Internals::program(*this).variant(engine::macros_of({{"PART", static_cast<int>(part)}}));
  shader.use();
  engine::set_own_uniforms(shader, uniforms, part);
}

}  // namespace tandem
