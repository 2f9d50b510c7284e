#pragma once

#include <cstddef>
#include <vector>

#include <tandem/engine/items.hpp>
#include "render/pass.hpp"

namespace tandem::engine {

/// All that a frame has to draw.
struct FrameItems {
  /// The picture's size in pixels.
  glm::ivec2 size{1};
  /// Later viewports cover earlier ones.
  std::vector<const Items*> viewports;
  /// Whether there are annotations that belong to no view.
  bool has_text_or_plots = false;
};

/// What a plan needs to know of the GL driver.
struct Capabilities {
  /// How many samples a multisampled target has.
  int samples = 4;
  GlowMethod glow = GlowMethod::atomics;
};

struct FramePlan {
  /// In the order in which they run.
  std::vector<Pass> passes;
  /// Those that the passes use, and no others. The layers that kernels draw belong to their views.
  std::vector<TargetSpec> targets;
  /// The indices of the GL passes that follow kernels. At each, GL takes the shared objects from OpenCL, if
  /// a kernel has used any.
  std::vector<std::size_t> hand_overs;

  /// What the targets take of the budget.
  Bytes bytes() const;
};

/// Decides how a frame is drawn. It runs no item and calls no driver.
FramePlan plan_frame(const FrameItems& frame, const Capabilities& capabilities);

}  // namespace tandem::engine
