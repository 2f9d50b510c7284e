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

/// Reads the flags, over the settings file that they name or that an interactive run finds. Throws `usage`.
CommandLine parse_command_line(const AppInfo& program, int argc, const char* const* argv, const Logger& log);

}  // namespace tandem::engine
