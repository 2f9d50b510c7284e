#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tandem {

/// A file of OpenCL C or GLSL.
struct SourceFile {
  std::string name;
  std::string text;
  /// Whether it was read from disk, rather than compiled into the program.
  bool is_on_disk = false;
};

/// A line of source, and where it comes from.
struct SourceLine {
  std::string_view text;
  /// The text without its comments.
  std::string_view code;
  /// What follows the '#' of a preprocessor line, without comments. It is empty for any other line.
  std::string_view directive;
  std::string_view file;
  std::size_t number = 0;
  /// Whether a comment or a backslash continues onto the next line, so that no directive may be inserted
  /// between them.
  bool continues = false;
};

/// Replaces each `#include` with its file's lines, for kernels and shaders alike.
///
/// GLSL has no includes of its own. An OpenCL compiler cannot see embedded files, mangles paths with spaces,
/// and may cache a build by the main text alone and so miss an edited header.
///
/// Only the compiler can evaluate an `#if`, so an include is expanded in every branch. A guarded file is left
/// out where an earlier copy of it is sure to have been compiled.
class IncludeExpander {
 public:
  /// Returns the file that `includer` means by `name`. If there is none, the `#include` is left for the
  /// compiler, because an `#if` may skip it.
  using Finder = std::function<std::optional<SourceFile>(const SourceFile& includer, std::string_view name)>;
  /// Says which files are expanded only the first time that they are included.
  enum class Once { guarded_files, all_files };

  IncludeExpander(Finder find, Once once) : find_(std::move(find)), once_(once) {}

  /// The lines live as long as the expander. Throws `build_failed` past 1,000,000 lines, 64 MiB, or 200
  /// levels of `#include` or `#if`.
  std::vector<SourceLine> expand(SourceFile main);

 private:
  struct ScannedFile {
    SourceFile source;
    /// The text with spaces in place of its comments.
    std::string code;
    std::vector<SourceLine> lines;
    /// The macro whose definition makes the compiler skip the whole file. Empty if there is none.
    std::string guard;
    /// The `#ifndef` and `#define` that stand for `#pragma once`. Empty if the file needs none.
    std::vector<std::string> added_guard;
    std::map<std::string_view, ScannedFile*> includes;
    bool is_open = false;
  };

  ScannedFile& scan(SourceFile source);
  ScannedFile* included_by(ScannedFile& file, std::string_view directive);
  void append(ScannedFile& file, int depth);
  void emit(const SourceLine& line);

  Finder find_;
  Once once_;
  std::map<std::pair<std::string, bool>, ScannedFile> files_;
  std::vector<SourceLine> lines_;
  std::size_t bytes_ = 0;
  /// For each open branch of an `#if`, outermost first, the macros that have been defined in it.
  std::vector<std::set<std::string_view>> defined_;
};

}  // namespace tandem
