#pragma once

#include <functional>
#include <vector>

namespace tandem::engine {

/// Saves the GL state that drawing changes, and restores it when it is destroyed. That is for a program whose
/// own GL code shares the context. It leaves out the current values of vertex attributes, and the image
/// units.
class KeptGlState {
 public:
  KeptGlState();
  ~KeptGlState();
  KeptGlState(const KeptGlState&) = delete;
  KeptGlState& operator=(const KeptGlState&) = delete;

 private:
  /// Each puts one piece of state back.
  std::vector<std::function<void()>> restorers_;
};

}  // namespace tandem::engine
