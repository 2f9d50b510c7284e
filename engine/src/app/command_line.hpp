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

/// The file that `--report` names, whatever is wrong with the other flags. Empty if there is none.
std::filesystem::path find_report_flag(int argc, const char* const* argv);

}  // namespace tandem::engine
