#pragma once

#include <functional>
#include <optional>

namespace tandem::engine {

/// While this object exists, a call of `std::exit` on its thread runs `finish` before any library is shut
/// down. `finish` receives the exit status, and returns the status to exit with. Windows neither tells the
/// status nor lets it be changed.
class ExitWatch {
 public:
  explicit ExitWatch(std::function<int(std::optional<int> status)> finish);
  ~ExitWatch();
  ExitWatch(const ExitWatch&) = delete;
  ExitWatch& operator=(const ExitWatch&) = delete;

 private:
  std::function<int(std::optional<int>)> finish_;
};

}  // namespace tandem::engine
