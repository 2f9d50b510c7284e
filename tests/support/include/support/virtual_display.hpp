#pragma once

#include <csignal>
#include <filesystem>
#include <stdexcept>
#include <string>

#include <support/scoped_variable.hpp>
#include <support/scratch.hpp>
#include <tandem/core/detail/child_process.hpp>

namespace tandem::test {

/// An X server of the test's own, where windows open for as long as it lives. Close them first.
class VirtualDisplay {
 public:
  static bool is_available() { return find_program("Xvfb").has_value(); }

  /// `screen` is WIDTHxHEIGHT.
  explicit VirtualDisplay(const std::string& screen = "640x480")
      : server_({.program = "Xvfb",
                 .arguments = {"-displayfd", "1", "-screen", "0", screen + "x24", "-nolisten", "tcp",
                               "-noreset", "-nocursor", "-fbdir", folder_.path()}}) {}
  ~VirtualDisplay() {
    // Asked to end, it removes its socket.
    kill(server_.id(), SIGTERM);
    server_.wait_for(std::chrono::seconds(5));
  }
  VirtualDisplay(const VirtualDisplay&) = delete;
  VirtualDisplay& operator=(const VirtualDisplay&) = delete;

  /// An XWD file that always holds what the screen shows.
  std::filesystem::path screen_file() const { return folder_ / "Xvfb_screen0"; }

 private:
  /// The server picks a free number, and prints it once it is listening.
  std::string await_name() {
    while (!server_.output().ends_with('\n')) {
      if (server_.wait_for(std::chrono::milliseconds(10)))
        throw std::runtime_error("Xvfb did not start: " + server_.errors());
    }
    return ':' + std::to_string(std::stoi(server_.output()));
  }

  Scratch folder_;
  ChildProcess server_;
  ScopedVariable display_{"DISPLAY", await_name()};
  // In a Wayland session, windows would otherwise open on the user's own desktop.
  ScopedVariable session_type_{"XDG_SESSION_TYPE", "x11"};
  ScopedVariable wayland_display_{"WAYLAND_DISPLAY", std::nullopt};
};

}  // namespace tandem::test
