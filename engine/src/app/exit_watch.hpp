#pragma once

#include <functional>

namespace tandem::engine {

/// While this object exists, a call of `std::exit` on its thread runs `finish` before any library is shut
/// down. `finish` receives the exit status, and returns the status to exit with.
class ExitWatch {
 public:
  explicit ExitWatch(std::function<int(int status)> finish);
  ~ExitWatch();
  ExitWatch(const ExitWatch&) = delete;
  ExitWatch& operator=(const ExitWatch&) = delete;

 private:
  std::function<int(int)> finish_;
};

}  // namespace tandem::engine
