#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tandem/engine/camera.hpp>
#include <tandem/engine/color.hpp>
#include <tandem/engine/input.hpp>
#include <tandem/engine/layout.hpp>
#include <tandem/engine/measure.hpp>
#include <tandem/engine/plot.hpp>
#include <tandem/engine/view.hpp>
#include <tandem/io/picture.hpp>

namespace tandem {

namespace engine {
struct Internals;
struct FrameContext;
class FrameRenderer;
class ViewportState;
}  // namespace engine

/// How a view is known.
struct DrawOptions {
  /// A Pick of the view has this name. The view also keeps its memory under it, such as a volume's picture or
  /// a mesh's copy. Without one, it keeps that under its place among the views of its kind. No two views of a
  /// viewport may have the same name.
  std::string name;
  /// Whether Viewport::pick finds it. If not, a pick passes through it.
  bool pickable = true;
  /// Whether the notes of its file are logged. Clear it if the program shows them itself.
  bool logs_notes = true;
};

/// A line of the text in a viewport's corner.
struct LegendEntry {
  /// The text of the line.
  std::string text;
  /// The colour of a swatch before the text. Without it there is no swatch.
  std::optional<Color> color;
  /// Whether the line is faint and struck out, as for something that has been switched off.
  bool is_struck = false;
};

/// A part of the window with its own views and camera. It is valid until its frame has been drawn, after
/// which every call throws `closed`.
class Viewport {
 public:
  /// Adds a view to the frame: a built-in one, such as Points, or a struct of your own that has a
  /// `make_view`.
  ///
  /// All views are drawn when the frame ends, and show their buffers as they are at that moment. Throws
  /// `invalid_argument` if the view's fields are inconsistent, or if one of its arrays has changed since an
  /// earlier view of this frame used it.
  template <class Description>
    requires requires(const Description& view) { make_view(view); }
  void draw(const Description& view, const DrawOptions& options = {}) {
    add(make_view(view), options, requires { engine::make_view(view); });
    if constexpr (std::same_as<Description, Cloud>) count_camera_settings_from(view.points);
  }
  /// Adds a View of your own.
  void draw(std::shared_ptr<View> view, const DrawOptions& options = {}) {
    add(std::move(view), options, false);
  }

  /// Adds a line to the text in the top left corner. Like all annotations, it appears in screenshots.
  void text(std::string line);
  /// Adds lines with colour swatches to the text in the top left corner.
  void legend(const std::vector<LegendEntry>& entries);
  /// Returns the text of the line in the top left corner that the previous frame drew at `pixel`, so that a
  /// legend can be clicked. That includes the lines of views, such as the classes of a Cloud.
  std::optional<std::string> legend_at(glm::vec2 pixel) const;
  /// Sets the text that is centred above the viewport's views. That of a Frame is above all its viewports.
  void title(std::string text);
  /// Places the colour bars of one label, for this frame. A Frame also takes over that label's bars from each
  /// viewport that does not place them itself, and shows equal ones once.
  void color_bar(const BarLayout& layout);

  /// Returns the viewport's camera. A change to it shows in this frame.
  Camera& camera();
  /// Returns the viewport's size in pixels.
  glm::ivec2 size() const;
  /// Returns the state of the mouse, relative to this viewport.
  Pointer pointer() const;
  /// Computes Pointer::position for `pixel` in doubles, for a scene that is too far from the origin for
  /// floats.
  glm::dvec3 position_at(glm::vec2 pixel) const;
  /// Keeps the current drag from moving the camera, until its button is released. Returns whether this is the
  /// first claim on a drag that belongs to this viewport.
  bool claim_drag();
  /// Keeps the wheel from zooming the camera in this frame.
  void claim_wheel();
  /// Finds the nearest thing at `pixel` among the views added so far. A Volume or Slice answers from the
  /// previous frame. This waits for the device.
  std::optional<Pick> pick(glm::vec2 pixel);
  /// Picks under the pointer. Returns nothing if the pointer is not active.
  std::optional<Pick> pick();
  /// @{
  /// A pick among all the viewport's views that does not wait for kernels, for text that follows the pointer.
  /// In an interactive run it returns what the same call, counted from the start of its frame, found once an
  /// earlier frame had been drawn. That is usually the previous one. In any other run it is a `pick`.
  std::optional<Pick> readout(glm::vec2 pixel);
  std::optional<Pick> readout();
  /// @}

 private:
  friend class Frame;
  friend struct engine::Internals;

  Viewport(std::weak_ptr<engine::FrameContext> context, engine::ViewportState& state)
      : context_(std::move(context)), state_(&state) {}

  // These throw `closed` once the frame has ended. The last also throws while the frame is being drawn.
  engine::FrameContext& context() const;
  engine::ViewportState& state() const;
  engine::FrameRenderer& renderer_to_change() const;
  void add(std::shared_ptr<View> view, const DrawOptions& options, bool is_built_in);
  void count_camera_settings_from(const PointCloud& points);

  std::weak_ptr<engine::FrameContext> context_;
  engine::ViewportState* state_;
};

/// Describes a viewport for Frame::viewport.
struct ViewportOptions {
  /// Identifies the viewport from one frame to the next.
  std::string name;
  /// The part of the window that it covers.
  Area area;
  /// The name of its camera. Viewports that name the same camera move together. By default each has its own.
  std::optional<std::string> camera;
};

/// How Frame::picture differs from the frame's own picture.
struct PictureOptions {
  /// The size in pixels. The picture then has no strip for the overlay, and each viewport shows at least what
  /// it shows in the frame.
  std::optional<glm::ivec2> size;
  /// The size of text and lines. By default they keep their proportion to the picture.
  std::optional<float> scale;
  /// The colour behind the views.
  std::optional<Color> background;
};

/// One iteration of the frame loop. It is also the viewport that fills the window beside the overlay. Dear
/// ImGui may be called during a frame.
class Frame : public Viewport {
 public:
  /// Returns the number of this frame, counting from 0.
  std::uint64_t index() const;
  /// Returns whether the simulation should advance. It is false while the user has paused, except for single
  /// steps. Keep drawing while it is false.
  bool advancing() const;
  /// Returns the seconds to simulate in this frame. That is zero unless `advancing`, and 1/fps in a run that
  /// is not interactive.
  float dt() const;
  /// Returns the sum of `dt` so far, including this frame's.
  double time() const;
  /// Returns whether the previous frame was final, so that no view was still loading or drawing coarsely to
  /// keep up.
  bool was_refined() const;

  /// Adds a viewport, which covers the frame's own and those added earlier. Its area is a part of what is
  /// left by the frame's title, and by the bars and plots that have been placed at the frame's edges so far.
  Viewport viewport(const ViewportOptions& options);
  /// Adds a sample, at `time()`, to the plot of this name, which shows the last 1,200 times. Several samples
  /// at one time, from substeps or during a pause, show as a bar from the least to the greatest.
  void plot(std::string_view name, double value);
  /// Adds a sample, at `time()`, to one of several series of a plot. The plot's legend names them.
  void plot(std::string_view name, std::string_view series, double value);
  /// Adds a sample at an x of your own. Consecutive samples at one x show as a bar.
  void plot(std::string_view name, std::string_view series, double x, double y);
  /// @{
  /// Replaces a series with a copy of a whole curve. Throws `invalid_argument` if the lengths differ.
  void plot(std::string_view name, std::string_view series, std::span<const double> x,
            std::span<const double> y);
  void plot(std::string_view name, std::string_view series, std::span<const float> x,
            std::span<const float> y);
  /// @}
  /// @{
  /// Replaces a series with what the device finds in the arrays, as they are at this call. In an interactive
  /// run it does not wait: the plot shows the latest result that has arrived, usually that of the previous
  /// frame, and that is what it returns. Any other run, and any saved picture, has this frame's.
  Samples plot(std::string_view name, std::string_view series, const Curve& curve);
  Samples plot(std::string_view name, std::string_view series, const ValueCounts& counts);
  Samples plot(std::string_view name, std::string_view series, const Profile& profile);
  /// @}
  /// Summarises the cells whose middles lie within the x and y of `region`, or all of them. It returns the
  /// latest result of this name that has arrived, on the same terms as those plots.
  std::optional<Statistics> statistics(std::string_view name, const CellArray& cells,
                                       const std::optional<Bounds>& region = {});
  /// Gives a plot its axes, looks and place. Throws `invalid_argument` for a field that makes no sense.
  void describe_plot(const Plot& description);

  /// Draws what the frame has so far, fully refined and without the overlay, and returns its pixels. The
  /// frame then goes on. This waits for the device. Throws `invalid_argument` if there is nothing to draw
  /// yet.
  Picture picture(const PictureOptions& options = {});

  /// Returns the state of the key with this character on it. No key is down while the overlay takes text.
  ButtonState key(char character) const;
  /// Returns the state of a key that has no character.
  ButtonState key(Key named) const;
  /// Returns the files and folders that were dropped on the window since the previous frame.
  std::vector<std::filesystem::path> dropped_files() const;

 private:
  friend struct engine::Internals;
  Frame(std::weak_ptr<engine::FrameContext> context, engine::ViewportState& state)
      : Viewport(std::move(context), state) {}
};

}  // namespace tandem
