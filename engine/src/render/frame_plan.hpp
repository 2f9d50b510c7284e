#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <tandem/engine/items.hpp>
#include "render/pass.hpp"

namespace tandem::engine {

/// Which kinds of layer a viewport has, for one member of a Team or for all of them.
struct TeamLayers {
  TeamLayers() = default;
  explicit TeamLayers(const Items& items);
  TeamLayers& operator|=(const TeamLayers& other);

  bool opaque = false;
  /// Lines count as translucent, for their soft edges. The maximum of a lone volume does not.
  bool translucent = false;
  bool maximum = false;
  bool glow = false;
  bool has_jagged_edges = false;
};

/// What a Team has to draw together.
struct TeamFrame {
  /// Whether the plan is for the member that gets the picture.
  bool leads = true;
  /// One for each viewport.
  std::vector<TeamLayers> layers;
};

/// All that a frame has to draw.
struct FrameItems {
  /// The picture's size in pixels.
  glm::ivec2 size{1};
  /// Later viewports cover earlier ones.
  std::vector<const Items*> viewports;
  /// Whether there are annotations that belong to no view.
  bool has_text_or_plots = false;
  std::optional<TeamFrame> team;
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

/// Decides how a frame is drawn. It runs no item and calls no driver. Throws `unsupported` for layers that a
/// Team cannot combine.
FramePlan plan_frame(const FrameItems& frame, const Capabilities& capabilities);

}  // namespace tandem::engine
