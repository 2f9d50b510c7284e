#pragma once

#include <functional>

namespace tandem {

/// Lets the opening or reading of files be abandoned. While a StopScope exists, the readers that this thread
/// calls ask its function from time to time, and throw `closed` once that returns true.
class StopScope {
 public:
  /// Several threads may call `should_stop` at once. An empty function never stops anything.
  explicit StopScope(std::function<bool()> should_stop);
  /// The scope that enclosed this one holds again.
  ~StopScope();
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;

  /// The function of this thread's innermost scope, for a scope on a thread that helps it.
  static std::function<bool()> current();
  /// Asks that function. A slow source of your own may call this.
  static void throw_if_stopped();

 private:
  std::function<bool()> should_stop_;
  const StopScope* outer_;
};

}  // namespace tandem
