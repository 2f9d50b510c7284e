// Kernel sources with their includes, and the build logs that point into them. An input is a log on one line,
// and then a source and two headers with a zero byte between each.

#include <array>

#include "program/kernel_source.hpp"
#include "target.hpp"

namespace tandem::fuzz {
namespace {

std::vector<std::string> kernel_source_seeds() {
  using namespace std::string_literals;
  return {
      "<kernel>:7:3: error: no, see <kernel>:2\n#include \"a\"\n#if 0\n # include <b/c> /* x\n*/\n#else\n"
      "char* s = \"/*\\\"\"; // y\n#endif\n\0\xEF\xBB\xBF#pragma once\n#include \"b/c\"\n\0#include \"../a\"\n"s};
}

void consume_kernel_source(std::string_view input) {
  const std::string log = take_line(input);
  const std::array files = source_files(input);
  const ProgramOptions options{.embedded = files};
  detail::KernelSource expander(options);
  const std::string expanded = expander.expand(SourceText{"main", std::string(files[0].contents)});
  require(expanded.empty() || expanded.starts_with("#line 1 \"main\"\n"), "a source starts with its name");
  require(expander.files().empty(), "an embedded source reads nothing from disk");
  const std::string mapped = detail::with_real_lines(log, expanded);
  require(log.find("<kernel>:") != std::string::npos || mapped == log, "a log without places is unchanged");
}

}  // namespace

Target kernel_sources() { return {kernel_source_seeds, consume_kernel_source}; }

}  // namespace tandem::fuzz
