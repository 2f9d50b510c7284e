#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <tandem/compute/program.hpp>

namespace tandem::detail {

/// Where a program's text comes from: a file, on disk or embedded, or memory.
using ProgramOrigin = std::variant<std::filesystem::path, SourceText>;

/// Joins a program and its includes into one text, with `#line` marks so that errors name the real files.
///
/// Leaving includes to the compiler would not do: it cannot see embedded files, mangles paths with spaces,
/// and some drivers cache builds by the main text alone and so miss an edited header.
class SourceExpander {
 public:
  explicit SourceExpander(const ProgramOptions& options) : options_(options) {}

  /// Throws `file_missing` if the origin is a file that is nowhere.
  std::string expand(const ProgramOrigin& origin);
  /// The files on disk that were read, even if `expand` threw.
  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  std::optional<SourceText> load_from_disk(const std::filesystem::path& path);
  std::optional<SourceText> load_embedded(const std::filesystem::path& name) const;
  std::optional<SourceText> find_include(const std::filesystem::path& name, const SourceText& includer);
  void append(const SourceText& source);

  const ProgramOptions& options_;
  std::string text_;
  std::vector<std::filesystem::path> files_;
  std::set<std::string> open_;  // being expanded now
};

/// `log` with each "<kernel>:LINE" turned into the file and line that it stands for in `expanded`. NVIDIA's
/// compiler ignores `#line` marks, and counts the lines of the whole text under that name.
std::string with_real_lines(std::string_view log, std::string_view expanded);

}  // namespace tandem::detail
