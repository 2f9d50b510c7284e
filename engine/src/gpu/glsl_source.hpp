#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/core/detail/include_expander.hpp>
#include <tandem/core/embedded_file.hpp>
#include <tandem/interop/detail/gl/program.hpp>

namespace tandem::engine {

struct GlslFile {
  std::filesystem::path path;
  bool on_disk = false;
  /// The files compiled into the program. They hold this one unless it is on disk, and are searched last for
  /// its includes.
  std::span<const EmbeddedFile> embedded;
};

/// A file of GLSL with its includes, from which the text of each stage is made.
class GlslSource {
 public:
  /// Each file that is read from disk is added to `read`, even if this throws.
  GlslSource(const GlslFile& file, std::string_view preamble, std::vector<std::filesystem::path>& read);

  /// Whether the file itself names this macro outside its comments.
  bool mentions(std::string_view macro) const;
  /// All of its text and that of its includes, without comments.
  std::string code() const;
  /// The text for the stage whose macro is `stage`.
  gl::ShaderSource stage(std::string_view stage) const;
  /// Returns `log` with each "name:line:" of a stage's text replaced by the file and line that it came from.
  /// The text has no `#line` directives, because drivers disagree on their meaning.
  std::string with_real_lines(std::string_view log) const;

 private:
  std::string name_;
  std::string preamble_;
  IncludeExpander expander_;
  std::vector<SourceLine> lines_;
};

}  // namespace tandem::engine
