#include <tandem/interop/detail/gl/program.hpp>

#include <glad/gl.h>

#include <array>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem::gl {
namespace {

template <class GetValue, class GetLog>
std::string info_log(Name object, GetValue get_value, GetLog get_log) {
  GLint capacity = 0;
  get_value(object, GL_INFO_LOG_LENGTH, &capacity);
  std::string log(static_cast<std::size_t>(capacity), '\0');
  GLsizei length = 0;
  get_log(object, capacity, &length, log.data());
  log.resize(static_cast<std::size_t>(length));
  return log;
}

// Drivers write a place as "0:12(5): ", "0(12) : " or "ERROR: 0:12: "; editors jump to "name:12: ".
std::string with_source_name(std::string_view line, std::string_view name) {
  const std::size_t start = line.starts_with("ERROR: ") ? 7 : line.starts_with("WARNING: ") ? 9 : 0;
  const std::string_view place = line.substr(start);
  const std::size_t message = place.find(": ");
  if ((!place.starts_with("0:") && !place.starts_with("0(")) || message == std::string_view::npos)
    return std::string(line);
  const std::string_view number = place.substr(2, place.find_first_not_of("0123456789", 2) - 2);
  if (number.empty()) return std::string(line);
  return fmt::format("{}:{}: {}{}", name, number, line.substr(0, start), place.substr(message + 2));
}

Shader compile_stage(Enum stage, const ShaderSource& source, std::string_view program_name,
                     const Logger& logger) {
  Shader shader(glCreateShader(stage));
  const char* const text = source.text.c_str();
  glShaderSource(shader.get(), 1, &text, nullptr);
  glCompileShader(shader.get());
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader.get(), GL_COMPILE_STATUS, &compiled);
  const std::string name(source.name.empty() ? program_name : source.name);
  const std::string log = info_log(shader.get(), glGetShaderiv, glGetShaderInfoLog);
  std::string lines;
  for (std::string_view rest = log; !rest.empty();) lines += '\n' + with_source_name(take_line(rest), name);
  if (compiled != GL_TRUE) {
    throw make_error(ErrorCode::build_failed, name, "the shader '{}' does not compile:{}", name,
                     excerpt(lines));
  }
  // Some drivers log their success too.
  if (to_lower(log).find("warning") != std::string::npos)
    logger.warning(fmt::format("the shader '{}' was compiled with warnings:{}", name, lines));
  return shader;
}

}  // namespace

Program build_program(std::string_view name, const ProgramSources& sources, const Logger& log) {
  const std::array<std::pair<Enum, const ShaderSource*>, 4> stages{{{GL_VERTEX_SHADER, &sources.vertex},
                                                                    {GL_GEOMETRY_SHADER, &sources.geometry},
                                                                    {GL_FRAGMENT_SHADER, &sources.fragment},
                                                                    {GL_COMPUTE_SHADER, &sources.compute}}};
  Program program(glCreateProgram());
  for (const auto& [stage, source] : stages) {
    // GL keeps a deleted shader for as long as it is attached.
    if (!source->text.empty()) glAttachShader(program.get(), compile_stage(stage, *source, name, log).get());
  }
  glLinkProgram(program.get());
  GLint linked = GL_FALSE;
  glGetProgramiv(program.get(), GL_LINK_STATUS, &linked);
  if (linked != GL_TRUE) {
    throw make_error(ErrorCode::build_failed, name, "the shaders of '{}' do not link:\n{}", name,
                     excerpt(info_log(program.get(), glGetProgramiv, glGetProgramInfoLog)));
  }
  return program;
}

}  // namespace tandem::gl
