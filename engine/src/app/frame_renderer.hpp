#pragma once

#include <functional>
#include <optional>
#include <set>

#include "app/team_drawing.hpp"
#include "app/viewports.hpp"
#include "render/renderer.hpp"
#include "scene/measurements.hpp"

namespace tandem::engine {

/// What a program has put into a frame, from least to most.
enum class FrameContent { nothing, text, views };

/// Collects a frame's views and turns them into its picture. An App or a Painter reaches the Renderer and
/// the views only through this class. The methods are listed in the order in which a frame calls them.
class FrameRenderer {
 public:
  /// `bridge` and any `team` must outlive it.
  explicit FrameRenderer(Bridge& bridge, Team* team = nullptr) : bridge_(bridge), renderer_(bridge, team) {
    if (team != nullptr) team_.emplace(*team, renderer_);
  }

  /// `text` measures annotations before they are drawn. It must be within a frame at this scale until this
  /// one has been drawn.
  void begin_frame(const FrameSetup& setup, const ImguiPainter& text);
  const ImguiPainter& text() const { return *text_; }

  /// Throws `invalid_argument` if the view's arrays have changed since an earlier view of this frame used
  /// them.
  void add(ViewportState& viewport, ViewportState::PlacedView view);
  std::optional<Bounds> bounds(const ViewportState& viewport) { return renderer_.bounds(viewport); }
  std::optional<Pick> pick(const ViewportState& viewport, glm::vec2 pixel);
  FrameContent content() const;

  /// Says whether the picture will be saved. If so, views must finish loading and draw at full quality.
  void set_exact(bool is_exact);
  /// Has pictures that are not exact drawn at this share of their width and height, and stretched when they
  /// are shown. The program still works in the full size. Whoever draws or picks makes the viewports smaller
  /// meanwhile, with a ReducedViewport.
  void set_resolution(float share) { resolution_ = share; }
  float resolution() const { return setup_.exact ? 1.0f : resolution_; }
  /// The size at that resolution.
  glm::ivec2 drawn_size() const;
  /// ViewportState::free_view_memory, for them all.
  void free_view_memory();
  /// The box around the views of all viewports that use this camera.
  std::optional<Bounds> bounds_seen_by(const std::string& camera);
  /// Asks all views for their items, so that their annotations can be measured before the frame is drawn.
  void collect_items();
  /// An exact frame is drawn repeatedly until it is refined, or until `gives_up` returns true. Annotations
  /// keep clear of the `covered_width` pixels at the left that the overlay will hide.
  void draw_views(float covered_width, const std::function<bool()>& gives_up);
  /// Logs those of the views' notes that it has not logged before. `draw_views` calls it.
  void log_new_notes();
  /// Waits for the device, and throws if a count or an index of any frame so far lay outside its arrays.
  void finish_checks() { renderer_.finish_checks(); }
  /// Adds an editor for each Volume to the current Dear ImGui window.
  void draw_transfer_editors(float scale);
  /// Drops the user's edits of transfer functions.
  void reset_transfer_functions();
  /// Renderer describes these two.
  void show_picture(glm::ivec2 corner) { renderer_.show_picture(corner, size()); }
  void blend_picture(gl::Name framebuffer, glm::ivec2 corner) {
    renderer_.blend_picture(framebuffer, corner);
  }

  /// Whether the last picture that was drawn is still there.
  bool has_picture() const { return picture_size_.has_value(); }
  /// The latest picture that was drawn.
  Picture read_picture() { return renderer_.read_picture(); }
  /// Whether every view of that picture was complete and at full quality.
  bool is_refined() const { return renderer_.is_refined(); }
  const FrameSetup& setup() const { return setup_; }
  bool is_exact() const { return setup_.exact; }
  glm::ivec2 size() const { return setup_.size; }
  float scale() const { return setup_.scale; }

  /// Null unless other processes draw parts of the picture.
  TeamDrawing* team() { return team_ ? &*team_ : nullptr; }
  Viewports& viewports() { return viewports_; }
  Plots& plots() { return plots_; }
  Measurements& measurements() { return measurements_; }
  Toolkit& toolkit() { return renderer_.toolkit(); }
  TransferEdits& transfer_edits() { return renderer_.transfer_edits(); }
  ViewTimer& view_timer() { return renderer_.view_timer(); }

 private:
  Bridge& bridge_;
  Renderer renderer_;
  std::optional<TeamDrawing> team_;
  /// At the full size.
  FrameSetup setup_;
  float resolution_ = 1.0f;
  std::optional<glm::ivec2> picture_size_;
  const ImguiPainter* text_ = nullptr;
  Plots plots_;
  Measurements measurements_{plots_};
  Viewports viewports_;
  std::set<std::string> logged_notes_;
};

/// Makes a viewport as small as it is at the renderer's resolution, until it is destroyed.
class ReducedViewport {
 public:
  /// The viewport must be looking through `camera`.
  ReducedViewport(const FrameRenderer& renderer, ViewportState& viewport, const Camera& camera);
  ~ReducedViewport();
  ReducedViewport(const ReducedViewport&) = delete;
  ReducedViewport& operator=(const ReducedViewport&) = delete;

  /// Where a pixel of the full viewport now lies.
  glm::vec2 reduced(glm::vec2 pixel) const {
    return pixel * (glm::vec2(viewport_.rect.size) / glm::vec2(full_.size));
  }

 private:
  ViewportState& viewport_;
  Camera camera_;
  PixelRect full_;
};

}  // namespace tandem::engine
