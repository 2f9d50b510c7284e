#pragma once

#include <string>
#include <string_view>

#include <tandem/core/log.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

namespace tandem::gl {

/// One stage's whole GLSL text, and the name that errors give it.
struct ShaderSource {
  std::string name;
  std::string text;
};

/// The stages of a program; those with no text are left out.
struct ProgramSources {
  ShaderSource vertex;
  ShaderSource geometry;
  ShaderSource fragment;
  ShaderSource compute;
};

/// Compiles and links. Throws `build_failed` with the driver's log, in which each line that points into a
/// stage's text reads "name:line: ...". The compiler's warnings go to `log` in the same form.
Program build_program(std::string_view name, const ProgramSources& sources, const Logger& log = {});

}  // namespace tandem::gl
