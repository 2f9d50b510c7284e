#pragma once

#include <csignal>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>

#include <tandem/core/detail/child_process.hpp>

namespace tandem::test {

/// An X server of the test's own, which is `DISPLAY` for as long as it lives. Close its windows first.
class VirtualDisplay {
 public:
  /// `screen` is WIDTHxHEIGHT.
  explicit VirtualDisplay(const std::string& screen = "640x480")
      : server_({.program = "Xvfb",
                 .arguments = {"-displayfd", "1", "-screen", "0", screen + "x24", "-nolisten", "tcp",
                               "-noreset"}}) {
    // It picks a free number, and prints it once it is listening.
    while (!server_.output().ends_with('\n')) {
      if (server_.wait_for(std::chrono::milliseconds(10)))
        throw std::runtime_error("Xvfb did not start: " + server_.errors());
    }
    if (const char* const display = std::getenv("DISPLAY")) earlier_ = display;
    setenv("DISPLAY", (':' + std::to_string(std::stoi(server_.output()))).c_str(), 1);
  }
  ~VirtualDisplay() {
    earlier_ ? setenv("DISPLAY", earlier_->c_str(), 1) : unsetenv("DISPLAY");
    // Asked to end, it removes its socket.
    kill(server_.id(), SIGTERM);
    server_.wait_for(std::chrono::seconds(5));
  }
  VirtualDisplay(const VirtualDisplay&) = delete;
  VirtualDisplay& operator=(const VirtualDisplay&) = delete;

 private:
  ChildProcess server_;
  std::optional<std::string> earlier_;
};

}  // namespace tandem::test
