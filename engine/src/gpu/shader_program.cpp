#include "gpu/shader_program.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <tandem/core/error.hpp>

#include "util/overloaded.hpp"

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
  const GlslSource vertex(vertex_, preamble_, read_);
  std::optional<GlslSource> fragment;
  if (fragment_.path != vertex_.path) fragment.emplace(fragment_, preamble_, read_);
  gl::ProgramSources sources;
  if (vertex.mentions("COMPUTE_STAGE")) {
    sources.compute = vertex.stage("COMPUTE_STAGE");
  } else {
    sources.vertex = vertex.stage("VERTEX_STAGE");
    sources.fragment = (fragment ? *fragment : vertex).stage("FRAGMENT_STAGE");
    if (vertex.mentions("GEOMETRY_STAGE")) sources.geometry = vertex.stage("GEOMETRY_STAGE");
  }
  const auto with_real_lines = [&](std::string_view log) {
    return vertex.with_real_lines(fragment ? fragment->with_real_lines(log) : log);
  };
  try {
    program_ = gl::build_program(
        vertex_.path.string(), sources,
        Logger([&](LogLevel, std::string_view warning) { log_.warning(with_real_lines(warning)); }));
  } catch (const Error& error) {
    throw Error(error.code(), error.resource(), with_real_lines(error.marked()));
  }
  program_.set_label(fragment_.path.generic_string());
  warned_uniforms_.clear();
}

void ShaderProgram::use() const { glUseProgram(program_.get()); }

bool ShaderProgram::set(const char* name, const Uniform& value) const {
  const gl::Name program = program_.get();
  const GLint at = glGetUniformLocation(program, name);
  if (at < 0) return false;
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
  return true;
}

void ShaderProgram::warn_of_unused_uniform(const std::string& name) {
  if (!warned_uniforms_.insert(name).second) return;
  log_.warning(
      fmt::format("the shader '{}' has no uniform '{}'. It is misspelt, or the shader does not use it",
                  fragment_.path.string(), name));
}

}  // namespace tandem::engine
