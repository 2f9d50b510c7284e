#pragma once

#include <functional>
#include <string>
#include <vector>

#include <tandem/engine/app.hpp>

namespace tandem {

/// An argument or flag of the program's own, which `App::argument` returns.
struct AppArgument {
  /// "file" for an optional positional argument, or "--describe" for a flag.
  std::string name;
  std::string help;
  /// What `--help` calls a flag's value, such as "X,Y,Z". A flag without one takes no value.
  std::string value;
};

/// What `run` says of a program, and which arguments it accepts besides the engine's.
struct AppInfo {
  std::string name;
  /// The first lines of `--help`.
  std::string summary;
  std::vector<AppArgument> arguments;
  /// Says that the program changes nothing outside itself, such as a file, before its first frame. Only then
  /// does `--help` run it that far, without a window, to learn its parameters.
  bool harmless_setup = false;
};

/// A whole `main`: reads the command line and the settings, gives `body` an App, and finishes the outputs.
///
/// An exception becomes one message on standard error, and the report holds that without its excerpts.
/// Returns the exit status: 0, 1 after a failure, 2 for wrong usage, or 128 plus the number of the signal
/// that stopped it. SIGINT, SIGTERM, SIGHUP and SIGPIPE make the frame in progress the last; the end of the X
/// server counts as SIGHUP. `std::exit` on this thread finishes the outputs too, as a failure unless its
/// status is 0.
int run(const AppInfo& program, int argc, const char* const* argv, const std::function<void(App&)>& body);

inline int run(const char* name, int argc, const char* const* argv, const std::function<void(App&)>& body) {
  return run(AppInfo{.name = name}, argc, argv, body);
}

}  // namespace tandem
