#include "render/shader_program.hpp"

#include <glad/gl.h>

#include <tandem/core/error.hpp>

#include "app/overloaded.hpp"

namespace tandem::engine {

ShaderProgram::ShaderProgram(GlslFile vertex, GlslFile fragment, std::string preamble, Logger log)
    : vertex_(std::move(vertex)),
      fragment_(std::move(fragment)),
      preamble_(std::move(preamble)),
      log_(std::move(log)) {
  rebuild();
}

void ShaderProgram::rebuild() {
  read_.clear();
  GlslAssembler assembler(preamble_, read_);
  const std::string text = assembler.text_of(vertex_);
  gl::ProgramSources sources;
  if (text.find("COMPUTE_STAGE") != std::string::npos) {
    sources.compute = assembler.assemble(vertex_, "COMPUTE_STAGE");
  } else {
    sources.vertex = assembler.assemble(vertex_, "VERTEX_STAGE");
    sources.fragment = assembler.assemble(fragment_, "FRAGMENT_STAGE");
    if (text.find("GEOMETRY_STAGE") != std::string::npos)
      sources.geometry = assembler.assemble(vertex_, "GEOMETRY_STAGE");
  }
  const Logger with_true_places(
      [&](LogLevel, std::string_view warning) { log_.warning(assembler.with_true_places(warning)); });
  try {
    program_ = gl::build_program(vertex_.path.string(), sources, with_true_places);
  } catch (const Error& error) {
    throw Error(error.code(), error.resource(), assembler.with_true_places(error.marked()));
  }
}

void ShaderProgram::use() const { glUseProgram(program_.get()); }

void ShaderProgram::set(const char* name, const Uniform& value) const {
  const gl::Name program = program_.get();
  const GLint at = glGetUniformLocation(program, name);
  std::visit(
      Overloaded{[&](int v) { glProgramUniform1i(program, at, v); },
                 [&](unsigned v) { glProgramUniform1ui(program, at, v); },
                 [&](float v) { glProgramUniform1f(program, at, v); },
                 [&](glm::vec2 v) { glProgramUniform2fv(program, at, 1, &v.x); },
                 [&](glm::vec3 v) { glProgramUniform3fv(program, at, 1, &v.x); },
                 [&](glm::vec4 v) { glProgramUniform4fv(program, at, 1, &v.x); },
                 [&](glm::ivec2 v) { glProgramUniform2iv(program, at, 1, &v.x); },
                 [&](glm::ivec3 v) { glProgramUniform3iv(program, at, 1, &v.x); },
                 [&](const glm::mat4& v) { glProgramUniformMatrix4fv(program, at, 1, GL_FALSE, &v[0].x); },
                 [&](Color v) { set(name, v.linear()); }},
      value);
}

}  // namespace tandem::engine
