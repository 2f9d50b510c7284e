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

/// Reads the flags, over the settings file that they name or that an interactive run finds. Throws `usage`,
/// after setting `refused_report` to the file that `--report` names, so that the refusal can be reported.
CommandLine parse_command_line(const AppInfo& program, int argc, const char* const* argv, const Logger& log,
                               std::filesystem::path* refused_report = nullptr);

}  // namespace tandem::engine
