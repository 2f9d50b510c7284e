#pragma once

#include <optional>
#include <span>

#include <tandem/interop/detail/gl/objects.hpp>
#include <tandem/io/detail/picture.hpp>

#include "app/viewports.hpp"
#include "render/glow.hpp"
#include "render/targets.hpp"
#include "views/toolkit.hpp"

namespace tandem::engine {

/// What is the same for all of a frame's views.
struct FrameSetup {
  glm::ivec2 size{1};
  float scale = 1.0f;
  double time = 0.0;
  Color background;
  /// As in ViewContext.
  bool exact = false;
  bool may_be_saved = false;
};

/// The box around both.
std::optional<Bounds> united(const std::optional<Bounds>& a, const std::optional<Bounds>& b);

/// Turns viewports of Drawings into a picture, and is the one caller of their hooks.
class Renderer {
 public:
  using ViewportList = std::span<ViewportState* const>;

  explicit Renderer(Bridge& bridge);

  void begin_frame(const FrameSetup& setup) { setup_ = setup; }
  const FrameSetup& setup() const { return setup_; }
  /// Whether every view of the last picture was final.
  bool is_refined() const { return !unrefined_; }

  std::optional<Bounds> bounds(const ViewportState& viewport);
  std::optional<Pick> pick(const ViewportState& viewport, glm::vec2 pixel);
  /// Draws into the picture, and leaves that bound. An exact frame is drawn again and again until it is
  /// refined, or `gives_up` returns true.
  void draw(ViewportList viewports, const std::function<bool()>& gives_up);
  /// Throws if any frame so far had a count or an index beyond a view's arrays. `draw` waits to learn that
  /// only in an exact frame.
  void finish_checks() { toolkit_.limit_checks().finish(); }
  void annotate(const ViewportState& viewport, Canvas& canvas);
  void controls(const ViewportState& viewport);

  Picture read_picture() const;
  /// Copies the picture to the window's back buffer, with its lower left at `corner`.
  void show_picture(glm::ivec2 corner) const;

  Toolkit& toolkit() { return toolkit_; }
  TransferEdits& transfer_edits() { return transfer_edits_; }

 private:
  ViewContext context_for(const ViewportState& viewport, const ViewportState::View& view);
  void provide_targets(ViewportList viewports);
  void draw_once(ViewportList viewports);
  void draw_viewport(const ViewportState& viewport, const std::vector<Layer>& layers);
  /// Fills the viewport's part of the scene, and of the depth map, with the background and the opaque views.
  void begin_scene(const ViewportState& viewport, GlScope& gl);
  /// Runs the shader in use, which includes scene_pass.glsl.
  void run_scene_pass(const ViewportState& viewport) const;
  void map_z_buffer(const ViewportState& viewport);
  void restore_z_buffer(const ViewportState& viewport);
  void draw_pass(const ViewportState& viewport, Drawing::Pass pass, const Target& target, GlScope& gl);
  SharedBuffer<float> export_depth(const ViewportState& viewport);
  std::vector<Layer> compute_over_scene(const ViewportState& viewport, const SharedBuffer<float>& depth);
  void composite(const ViewportState& viewport, const Layer& layer, GlScope& gl);
  void develop();

  /// The viewport as GL counts it, from the bottom left: x, y, width and height.
  glm::ivec4 gl_rect(const ViewportState& viewport) const;
  void set_view_block(const ViewportState& viewport, const Projection& projection);
  /// Sets all the state that a view may have changed, for drawing opaquely into a viewport of `target`.
  void enter(const ViewportState& viewport, const Target& target);

  Bridge& bridge_;
  Toolkit toolkit_;
  TransferEdits transfer_edits_;
  Targets targets_;
  std::optional<Glow> glow_;
  Reservation view_block_charge_;
  gl::Buffer view_block_;
  SharedBuffer<float> scene_depth_;
  FrameSetup setup_;
  bool unrefined_ = false;
};

}  // namespace tandem::engine
