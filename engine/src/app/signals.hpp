#pragma once

#include <memory>

namespace tandem::engine {

/// The number of SIGHUP, for which Windows has no name.
inline constexpr int hang_up_signal = 1;

/// Turns signals into a request to stop while it exists, and restores the program's own handlers afterwards.
///
/// The first SIGINT or SIGTERM asks the program to stop, and a later one ends it at once. SIGHUP and SIGPIPE
/// only ever ask, and only if they would have ended the program: under nohup, SIGHUP stays ignored. SIGXFSZ
/// is ignored, so a write beyond the limit on file sizes fails like one to a full disk.
///
/// On Windows, Ctrl-C and Ctrl-Break count as SIGINT, and closing the console as SIGHUP.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  /// Returns the signal that has arrived, or 0. It also reinstalls the handlers, which an OpenCL driver may
  /// have replaced.
  int poll() const;
  /// Notes the handlers that the program has installed since the last call, so that they are restored too.
  /// Call it before starting an OpenCL driver, which may replace them.
  void note_own_handlers() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem::engine
