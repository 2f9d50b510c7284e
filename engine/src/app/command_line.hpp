#pragma once

#include <optional>
#include <string>

#include <tandem/engine/run.hpp>

namespace tandem::engine {

struct CommandLine {
  AppOptions options;
  /// The text about the flags, if `--help` was given.
  std::optional<std::string> help;
};

/// Reads the flags and the settings file, which is the one that they name or the one that an interactive run
/// finds. Flags override settings. Before it throws `usage`, it sets `refused_report` to the file that
/// `--report` names, so that the error can be written there.
CommandLine parse_command_line(const AppInfo& program, int argc, const char* const* argv, const Logger& log,
                               std::filesystem::path* refused_report = nullptr);

}  // namespace tandem::engine
