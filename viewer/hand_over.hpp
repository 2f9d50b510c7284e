#pragma once

#include <filesystem>
#include <optional>

#include <tandem/io/file_kind.hpp>

namespace tandem::viewer {

/// The program beside this one that draws files of `kind`, if there is one.
std::optional<std::filesystem::path> program_for(FileKind kind);

/// Runs `program` in place of this one, with the same arguments. If that fails, it says so and returns the
/// exit status.
int hand_over(const std::filesystem::path& program, char** argv);

}  // namespace tandem::viewer
