// GLSL with its includes, and the logs that point into it. An input is a log on one line, and then a shader
// and two headers with a zero byte between each.

#include <array>

#include "gpu/glsl_source.hpp"
#include "target.hpp"

namespace tandem::fuzz {
namespace {

std::vector<std::string> shader_source_seeds() {
  using namespace std::string_literals;
  return {
      "main:7: error: no\n#version 460\n#include \"a\"\n#if 0\n # include <tandem/view.glsl>\n#endif\n"
      "#define A \\\n  1\n\0\xEF\xBB\xBF#include \"b/c\"\r\n\0#include \"../a\"\n"s};
}

void consume_shader_source(std::string_view input) {
  const std::string log = take_line(input);
  const std::array files = source_files(input);
  std::vector<std::filesystem::path> read;
  const engine::GlslSource source({.path = "main", .embedded = files}, "", read);
  const std::string text = source.stage("VERTEX_STAGE").text;
  require(text.starts_with('#') && text.find("version") < text.find('\n'), "a stage starts with its version");
  require(read.empty(), "an embedded shader reads nothing from disk");
  const std::string mapped = source.with_real_lines(log);
  require(log.find(':') != std::string::npos || mapped == log, "a log without places is unchanged");
}

}  // namespace

Target shader_sources() { return {shader_source_seeds, consume_shader_source}; }

}  // namespace tandem::fuzz
