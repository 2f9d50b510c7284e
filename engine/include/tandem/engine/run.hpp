#pragma once

#include <functional>
#include <string>
#include <vector>

#include <tandem/engine/app.hpp>

namespace tandem {

/// Describes one of the program's own arguments or flags. App::argument returns its value.
struct AppArgument {
  /// A plain word such as "file" for an optional positional argument, or a flag such as "--describe".
  std::string name;
  /// What `--help` says about it.
  std::string help;
  /// What `--help` calls a flag's value, such as "X,Y,Z". A flag without one takes no value.
  std::string value;
  /// Whether a positional argument takes any number of words. App::arguments returns them.
  bool repeats = false;
};

/// Describes a program for `run`, with the arguments that it accepts besides the engine's.
struct AppInfo {
  /// The name for the window's title, for messages and for the saved settings.
  std::string name;
  /// The first lines of `--help`.
  std::string summary;
  /// The program's own arguments and flags.
  std::vector<AppArgument> arguments;
  /// Says that the program changes nothing outside itself, such as a file, before its first frame. Only then
  /// does `--help` run it that far, without a window, to learn its parameters.
  bool harmless_setup = false;
  /// The background, unless `--background` gives another.
  Color background = AppOptions().background;
};

/// Reads flags and the settings as `run` does, for a program that makes its own App. `words` leaves out the
/// program's name. Throws `usage` for a wrong flag, and for `--help`, which is then the error's resource.
AppOptions options_from_flags(const AppInfo& program, const std::vector<std::string>& words,
                              const Logger& log = {});

/// Does the whole job of `main`: reads the command line and the settings, calls `body` with an App, and
/// finishes the outputs.
///
/// An exception becomes one message on standard error. The report holds the same message without its excerpts
/// from files.
///
/// SIGINT, SIGTERM, SIGHUP and SIGPIPE make the frame in progress the last, and losing the display counts as
/// SIGHUP. The program's own signal handlers are restored before this returns. `std::exit` on this thread
/// also finishes the outputs, and counts as a failure unless its status is 0.
///
/// @return The exit status: 0 for success, 1 after a failure, 2 for wrong usage, or 128 plus the number of
/// the signal that stopped the run.
int run(const AppInfo& program, int argc, const char* const* argv, const std::function<void(App&)>& body);

/// Runs a program that has only a name, and no arguments of its own.
inline int run(const char* name, int argc, const char* const* argv, const std::function<void(App&)>& body) {
  return run(AppInfo{.name = name}, argc, argv, body);
}

}  // namespace tandem
