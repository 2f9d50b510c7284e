#pragma once

#include <functional>
#include <optional>

#include <tandem/engine/options.hpp>

#include "app/overlay_context.hpp"
#include "app/viewports.hpp"
#include "app/window.hpp"
#include "render/renderer.hpp"
#include "scene/plots.hpp"

namespace tandem::engine {

/// What a program has put into a frame, from least to most.
enum class FrameContent { nothing, text, views };

/// Collects a frame's views and turns them into its picture. The rest of the App reaches the Renderer and
/// the views only through this class. The methods are listed in the order in which a frame calls them.
class FrameRenderer {
 public:
  /// `window` is null in a headless run. All three must outlive it.
  FrameRenderer(const AppOptions& options, Bridge& bridge, Window* window);

  /// Starts Dear ImGui's frame.
  void begin_widgets(glm::ivec2 size, float scale) { widgets_.begin_frame(size, scale); }
  void begin_frame(glm::ivec2 size, float scale, double time);

  /// Throws `invalid_argument` if the view's arrays have changed since an earlier view of this frame used
  /// them.
  void add(ViewportState& viewport, ViewportState::PlacedView view);
  std::optional<Bounds> bounds(const ViewportState& viewport) { return renderer_.bounds(viewport); }
  std::optional<Pick> pick(const ViewportState& viewport, glm::vec2 pixel);
  FrameContent content() const;

  /// Says whether the picture will be saved. If so, views must finish loading and draw at full quality.
  void set_exact(bool is_exact);
  /// The box around the views of all viewports that use this camera.
  std::optional<Bounds> bounds_seen_by(const std::string& camera);
  /// Asks all views for their items, so that their annotations can be measured before the frame is drawn.
  void collect_items();
  /// An exact frame is drawn repeatedly until it is refined, or until `gives_up` returns true. Annotations
  /// keep clear of the `covered_width` pixels at the left that the overlay will hide.
  void draw_views(float covered_width, const std::function<bool()>& gives_up);
  /// Waits for the device, and throws if a count or an index of any frame so far lay outside its arrays.
  void finish_checks() { renderer_.finish_checks(); }
  /// Adds an editor for each Volume to the current Dear ImGui window.
  void draw_transfer_editors();
  /// Draws the widgets, and copies the picture to the window's back buffer. Returns the picture if it is
  /// exact and refined.
  std::optional<Picture> finish_picture();

  /// The latest picture that was drawn.
  Picture read_picture() { return renderer_.read_picture(); }
  /// Whether every view of that picture was complete and at full quality.
  bool is_refined() const { return renderer_.is_refined(); }
  bool is_exact() const { return renderer_.setup().exact; }
  glm::ivec2 size() const { return renderer_.setup().size; }
  float scale() const { return renderer_.setup().scale; }

  Viewports& viewports() { return viewports_; }
  Plots& plots() { return plots_; }
  const TransferEdits& transfer_edits() { return renderer_.transfer_edits(); }

 private:
  const AppOptions& options_;
  Bridge& bridge_;
  Window* window_;
  Renderer renderer_;
  OverlayContext widgets_;
  Plots plots_;
  Viewports viewports_;
};

}  // namespace tandem::engine
