#pragma once

#include <functional>
#include <optional>
#include <span>

#include <tandem/io/detail/picture.hpp>

#include "render/pass_context.hpp"
#include "render/view_timer.hpp"
#include "scene/color_groups.hpp"
#include "scene/limit_checks.hpp"
#include "scene/team_surveys.hpp"

namespace tandem::engine {

/// The box around both.
std::optional<Bounds> united(const std::optional<Bounds>& a, const std::optional<Bounds>& b);

/// Turns viewports into a picture: it collects their views' items, has them planned, and runs the plan. It
/// needs only a Bridge, whose GL context must be current.
class Renderer {
 public:
  /// Later ones cover earlier ones. The first must fill the picture, but may leave a strip at its left.
  using ViewportList = std::span<ViewportState* const>;

  /// With a `team`, which must outlive it, all members call `draw` together, with the same setup and
  /// viewports. Only the leader gets the picture.
  explicit Renderer(Bridge& bridge, Team* team = nullptr);

  void begin_frame(const FrameSetup& setup) {
    setup_ = setup;
    color_groups_.clear();
    team_surveys_.clear();
  }
  const FrameSetup& setup() const { return setup_; }

  /// The extent of a viewport's views. It waits for the device.
  std::optional<Bounds> bounds(const ViewportState& viewport);
  /// The nearest thing at `pixel`, from the viewport's top left. It waits for the device.
  std::optional<Pick> pick(const ViewportState& viewport, glm::vec2 pixel);

  /// Fills in the viewport's `items`, and runs none of them.
  void collect_items(ViewportState& viewport);
  /// Draws the picture, and leaves its framebuffer bound. An exact frame is drawn again and again until it is
  /// refined, or until `gives_up` returns true.
  void draw(ViewportList viewports, const Plots& plots, const std::function<bool()>& gives_up);
  /// Whether every view of the last picture was final.
  bool is_refined() const { return !unrefined_; }
  /// Waits for the device, and throws if any frame so far had a count or an index beyond a view's arrays.
  /// `draw` does this itself only for an exact frame.
  void finish_checks() { limit_checks_.finish(); }

  Picture read_picture();
  /// Copies the picture to the window's back buffer, with its lower left at `corner`, and stretched to
  /// `size`.
  void show_picture(glm::ivec2 corner, glm::ivec2 size);
  /// Draws it over what any framebuffer holds, even a multisampled one.
  void blend_picture(gl::Name framebuffer, glm::ivec2 corner);

  Toolkit& toolkit() { return toolkit_; }
  TransferEdits& transfer_edits() { return transfer_edits_; }
  ViewTimer& view_timer() { return view_timer_; }

 private:
  ViewContext context_for(const ViewportState& viewport, const ViewportState::PlacedView& view);
  void run_plan(const FramePlan& plan, const PlannedScene& scene);
  /// Whether an exact picture needs another run of its plan.
  bool runs_again(const std::function<bool()>& gives_up);
  gl::Name picture_framebuffer() { return resources_.targets.framebuffer({.color = TargetId::picture}); }
  glm::ivec2 picture_size() const { return resources_.targets.levels(TargetId::picture).front().spec().size; }

  Bridge& bridge_;
  Team* team_;
  Capabilities capabilities_;
  Toolkit toolkit_;
  LimitChecks limit_checks_;
  ColorGroups color_groups_;
  TeamSurveys team_surveys_;
  TransferEdits transfer_edits_;
  PassResources resources_;
  ViewTimer view_timer_;
  FrameSetup setup_;
  bool unrefined_ = false;
};

}  // namespace tandem::engine
