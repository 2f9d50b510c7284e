#pragma once

#include <functional>

namespace tandem::engine {

/// While it lives, a call of `std::exit` on its thread first runs `finish`, before any library is torn down.
/// That is given the status, and returns the one to end with.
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
