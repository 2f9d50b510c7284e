#pragma once

#include <vector>

namespace tandem::engine {

/// While it lives, the first SIGINT or SIGTERM asks the program to stop, and a later one ends it at once.
/// SIGHUP and SIGPIPE only ask, however often they come, and only if they would have ended the program: under
/// nohup, SIGHUP stays ignored.
/// A write beyond the limit on file sizes fails like one to a full disk, rather than ending the program.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  /// The signal that has come, or 0. It also takes the handlers back from an OpenCL driver that replaced
  /// them.
  int poll() const;

 private:
  std::vector<int> hang_ups_;
};

}  // namespace tandem::engine
