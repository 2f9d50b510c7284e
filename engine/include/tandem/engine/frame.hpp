#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tandem/engine/camera.hpp>
#include <tandem/engine/color.hpp>
#include <tandem/engine/input.hpp>

namespace tandem {

namespace engine {
struct Internals;
struct FrameContext;
class FrameLoop;
class FrameRenderer;
struct ViewportState;
}  // namespace engine

struct Arrows;
struct Axes;
struct Cloud;
struct Field;
struct GlCalls;
struct Label;
struct Lines;
struct Mesh;
struct Points;
struct Shaded;
struct Slice;
struct Volume;

/// What lies under a pixel.
struct Pick {
  /// Which view, counting the viewport's `draw` calls of this frame from 0.
  std::size_t view = 0;
  /// Which point, triangle or cell, where the view can tell.
  std::optional<std::size_t> index;
  /// A point's centre, or the place where the pixel's ray meets the surface.
  glm::dvec3 position{0.0};
  /// The value that is mapped to its colour, if one is.
  std::optional<double> value;
};

/// A line of the text in a viewport's corner.
struct LegendEntry {
  std::string text;
  /// Of the swatch before the text, if it has one.
  std::optional<Color> color;
};

/// A part of the window with its own views and camera. It is valid for the frame that gave it.
class Viewport {
 public:
  /// Adds a view to the frame. All views are drawn when the frame ends, and show their buffers as they are by
  /// then. Throws `invalid_argument` for a view whose fields do not suit it, and for an array that has
  /// changed since an earlier view of this frame was given it.
  void draw(const Points& view);
  void draw(const Lines& view);
  void draw(const Mesh& view);
  void draw(const Arrows& view);
  void draw(const Field& view);
  void draw(const Axes& view);
  void draw(const Label& view);
  void draw(const Cloud& view);
  void draw(const Volume& view);
  void draw(const Slice& view);
  void draw(const Shaded& view);
  void draw(const GlCalls& view);

  /// Adds a line to the text in the top left corner. Like all annotations, it appears in screenshots.
  void text(std::string line);
  /// Adds lines with swatches to that text.
  void legend(const std::vector<LegendEntry>& entries);

  /// A change shows in this frame.
  Camera& camera();
  /// In pixels.
  glm::ivec2 size() const;
  Pointer pointer() const;
  /// What `Pointer::position` is for `pixel`, in doubles, for a scene too far from the origin for floats.
  glm::dvec3 position_at(glm::vec2 pixel) const;
  /// Keeps the present drag, until its button comes up, from moving the camera.
  void claim_drag();
  /// The nearest thing at `pixel` among the views added so far; a volume or slice answers from the frame
  /// before. It waits for the device.
  std::optional<Pick> pick(glm::vec2 pixel);
  /// The same under the pointer, if that is active.
  std::optional<Pick> pick();

 private:
  friend class Frame;
  friend struct engine::Internals;

  Viewport(std::weak_ptr<engine::FrameContext> context, engine::ViewportState& state)
      : context_(std::move(context)), state_(&state) {}

  // These throw `closed` once the frame has ended. The last also throws while the frame is being drawn.
  engine::FrameContext& context() const;
  engine::ViewportState& state() const;
  engine::FrameRenderer& renderer_to_change() const;
  template <class View>
  void add(const View& view);

  std::weak_ptr<engine::FrameContext> context_;
  engine::ViewportState* state_;
};

struct ViewportOptions {
  /// Tells it from the others, from one frame to the next.
  std::string name;
  Area area;
  /// Viewports that name the same camera move together. By default each has its own.
  std::optional<std::string> camera;
};

/// One turn of the frame loop, and the viewport that fills the window beside the overlay. Dear ImGui may be
/// called during it.
class Frame : public Viewport {
 public:
  /// Counts from 0.
  std::uint64_t index() const;
  /// False while the user has paused, but for single steps. Drawing goes on, so skip only the simulation.
  bool advancing() const;
  /// The seconds to simulate in this frame: zero unless advancing, and 1/fps in a run that must repeat
  /// exactly.
  float dt() const;
  /// The sum of `dt` so far, this frame's included.
  double time() const;
  /// Whether the frame before was final: no view was still loading, or drawing coarsely to keep up.
  bool was_refined() const;

  /// A further viewport, which covers the frame's own and those asked for earlier.
  Viewport viewport(const ViewportOptions& options);
  /// Adds a sample, at `time()`, to the plot of this name, which shows the last 1,200 times. Several samples
  /// at one time, from substeps or during a pause, show as a bar from the least to the greatest.
  void plot(std::string_view name, double value);

  /// A key, by the character on it or by name. No key is down while the overlay takes text.
  ButtonState key(char character) const;
  ButtonState key(Key named) const;

 private:
  friend class engine::FrameLoop;
  Frame(std::weak_ptr<engine::FrameContext> context, engine::ViewportState& state)
      : Viewport(std::move(context), state) {}
};

}  // namespace tandem
