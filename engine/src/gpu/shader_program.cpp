#include "gpu/shader_program.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <array>
#include <cctype>

#include <tandem/core/error.hpp>

#include "util/overloaded.hpp"

namespace tandem::engine {
namespace {

// GL does not report a block's qualifiers, so they are read from the text before its name.
bool is_declared_readonly(std::string_view text, std::string_view block) {
  for (std::size_t at = text.find(block); at != std::string_view::npos; at = text.find(block, at + 1)) {
    const std::size_t next = text.find_first_not_of(" \t\r\n", at + block.size());
    if (at == 0 || std::isspace(static_cast<unsigned char>(text[at - 1])) == 0) continue;
    if (next == std::string_view::npos || text[next] != '{') continue;
    const std::size_t start = text.find_last_of(";}", at) + 1;
    if (text.substr(start, at - start).find("readonly") == std::string_view::npos) return false;
  }
  return true;
}

std::set<unsigned> writable_bindings_of(gl::Name program, const std::string& text) {
  std::set<unsigned> bindings;
  GLint blocks = 0;
  glGetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &blocks);
  for (GLuint block = 0; block < static_cast<GLuint>(blocks); ++block) {
    std::array<char, 1024> name{};
    glGetProgramResourceName(program, GL_SHADER_STORAGE_BLOCK, block, name.size(), nullptr, name.data());
    const GLenum property = GL_BUFFER_BINDING;
    GLint binding = 0;
    glGetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, block, 1, &property, 1, nullptr, &binding);
    const std::string_view indexed(name.data());
    if (!is_declared_readonly(text, indexed.substr(0, indexed.find('['))))
      bindings.insert(static_cast<unsigned>(binding));
  }
  return bindings;
}

}  // namespace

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
  locations_.clear();
  writable_bindings_ =
      writable_bindings_of(program_.get(), vertex.code() + (fragment ? fragment->code() : ""));
  for (const auto& [macros, variant] : variants_) variant->rebuild();
}

ShaderProgram& ShaderProgram::variant(const std::string& macros) {
  if (const auto found = variants_.find(macros); found != variants_.end()) return *found->second;
  auto built = std::make_unique<ShaderProgram>(vertex_, fragment_, preamble_ + macros, log_);
  return *variants_.emplace(macros, std::move(built)).first->second;
}

void ShaderProgram::use() const { glUseProgram(program_.get()); }

bool ShaderProgram::set(const char* name, const Uniform& value) const {
  const gl::Name program = program_.get();
  auto known = locations_.find(std::string_view(name));
  if (known == locations_.end()) known = locations_.emplace(name, glGetUniformLocation(program, name)).first;
  const GLint at = known->second;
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
