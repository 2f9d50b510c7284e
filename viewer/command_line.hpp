#pragma once

#include <optional>
#include <vector>

#include "opener.hpp"

namespace tandem::viewer {

/// The types that a program opens. tandem-view has no `only`.
std::vector<const FileType*> types_of(std::optional<FileKind> only);
/// The program's name, and the flags of those types.
AppInfo program_info(std::optional<FileKind> only);
/// All the flags of one type.
std::vector<AppArgument> flags_of(const FileType& type);

/// What the command line names.
struct NamedFiles {
  std::optional<std::filesystem::path> session;
  /// Each has its kind, unless it is not required.
  std::vector<Order> files;
};

/// Throws `usage` for a flag that none of the files has a use for.
NamedFiles named_files(const App& app, std::optional<FileKind> only);
/// The flags that apply to every file of the run, however it is opened.
TextValues machine_flags(const App& app);

}  // namespace tandem::viewer
