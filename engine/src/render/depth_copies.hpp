#pragma once

#include <vector>

#include "render/pass.hpp"

namespace tandem::engine {

/// Knows which targets hold one viewport's depth while its passes are planned. The rasterizer, compute
/// shaders and kernels each need the depth in a target of their own kind, and only this class moves it
/// between them.
class DepthCopies {
 public:
  /// Returns the passes that must run before `pass`, so that the depth which it reads is up to date. Then it
  /// notes where `pass` leaves the depth.
  std::vector<Pass> passes_before(const Pass& pass);

 private:
  void bring_up_to_date(TargetId target, std::vector<Pass>& copies);

  TargetSet up_to_date_;
};

}  // namespace tandem::engine
