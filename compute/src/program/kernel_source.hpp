#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tandem/compute/program.hpp>
#include <tandem/core/detail/include_expander.hpp>

namespace tandem::detail {

/// Where a program's text comes from: a file, on disk or embedded, or memory.
using ProgramOrigin = std::variant<std::filesystem::path, SourceText>;

/// Joins a program and its includes into one text, with `#line` marks so that errors name the real files.
class KernelSource {
 public:
  explicit KernelSource(const ProgramOptions& options) : options_(options) {}

  /// Throws `file_missing` if the origin is a file that is nowhere.
  std::string expand(const ProgramOrigin& origin);
  /// The files on disk that were read, even if `expand` threw.
  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  SourceFile load_main(const ProgramOrigin& origin);
  std::optional<SourceFile> load_from_disk(const std::filesystem::path& path);
  std::optional<SourceFile> load_embedded(const std::filesystem::path& name) const;
  std::optional<SourceFile> find_include(const SourceFile& includer, const std::filesystem::path& name);

  const ProgramOptions& options_;
  std::vector<std::filesystem::path> files_;
};

/// `log` with each "<kernel>:LINE" turned into the file and line that it stands for in `expanded`. NVIDIA's
/// compiler ignores `#line` marks, and counts the lines of the whole text under that name.
std::string with_real_lines(std::string_view log, std::string_view expanded);

}  // namespace tandem::detail
