#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/core/embedded_file.hpp>
#include <tandem/interop/gl/program.hpp>

namespace tandem::engine {

struct GlslFile {
  std::filesystem::path path;
  bool on_disk = false;
  /// Where the file is if not on disk, and where its includes are looked for last.
  std::span<const EmbeddedFile> embedded;
};

/// Joins a file and its includes into the text of one stage.
class GlslAssembler {
 public:
  /// Each file that is read from disk is added to `read`. Both arguments must outlive it.
  GlslAssembler(std::string_view preamble, std::vector<std::filesystem::path>& read)
      : preamble_(preamble), read_(read) {}

  /// `stage` is the macro to define.
  gl::ShaderSource assemble(const GlslFile& file, std::string_view stage);
  std::string text_of(const GlslFile& file);
  /// Drivers disagree on source string numbers, so each file has its own span of line numbers instead. This
  /// turns the "name:line:" places in a log back into those of the files.
  std::string with_true_places(std::string_view log) const;

 private:
  void append(const GlslFile& file);

  std::string_view preamble_;
  std::vector<std::filesystem::path>& read_;
  std::vector<std::string> names_;
  std::set<std::size_t> open_;
  std::string version_;
  std::string body_;
};

}  // namespace tandem::engine
