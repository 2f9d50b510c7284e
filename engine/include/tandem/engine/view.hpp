#pragma once

// The interface of a view. The built-in views use it, and a view of your own is drawn, composed and picked
// just as they are.

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include <tandem/engine/items.hpp>
#include <tandem/engine/point_cloud.hpp>
#include <tandem/engine/scene_space.hpp>
#include <tandem/engine/shader.hpp>
#include <tandem/engine/vector_field.hpp>
#include <tandem/engine/view_memory.hpp>
#include <tandem/engine/volume.hpp>

namespace tandem {

/// Describes what lies under a pixel.
struct Pick {
  /// The number of the view, counting this frame's `draw` calls on the viewport from 0.
  std::size_t view = 0;
  /// The index of the point, triangle or cell, if the view can tell.
  std::optional<std::size_t> index;
  /// A point's centre, or the place where the pixel's ray meets the surface.
  glm::dvec3 position{0.0};
  /// The value that is mapped to its colour, if one is.
  std::optional<double> value;
  /// The name that the view was drawn with, or "".
  std::string name;
};

namespace engine {

class ColorGroups;
class LimitChecks;
class TeamSurveys;
class Toolkit;

/// The part of a ViewContext that only the engine's own views can use.
struct ViewServices {
  /// The engine's kernels and shaders.
  Toolkit& toolkit;
  LimitChecks& limit_checks;
  ColorGroups& color_groups;
  /// Null unless other processes draw parts of the picture.
  TeamSurveys* team_surveys = nullptr;
  const std::map<std::string, std::string>& transfer_edits;
  /// Whether any view of the viewport keeps its order. Such a view may draw over the others and write no
  /// depth.
  bool has_ordered_views = false;
  /// Runs a draw call for one pixel, and returns the nearest fragment's index and position.
  std::function<std::optional<Pick>(glm::vec2, const std::function<void(GlScope&)>&)> draw_pixel;
};

}  // namespace engine

/// What the renderer gives one view to work with.
struct ViewContext : engine::ViewServices {
  /// Makes shared buffers.
  Bridge& bridge;
  /// Makes managed buffers.
  Device& device;
  /// Lasts from frame to frame, and is freed in the first frame without the view. DrawOptions::name says
  /// which view that is. It may show other data than before, so check whatever is cached here against it.
  ViewMemory& memory;
  /// The camera in world coordinates, and the viewport's size. It is not yet aimed when View::bounds is
  /// called.
  const Projection& projection;
  /// The same camera in the space that views draw in.
  const SceneSpace& scene;
  /// The camera's up axis.
  UpAxis up = UpAxis::y;
  /// How many pixels make one point of text or line width: 2 on a dense screen.
  float scale = 1.0f;
  /// Whether the picture is for a screenshot or a recording. The renderer then runs the same items again and
  /// again, until none sets `unrefined`.
  bool exact = false;
  /// Whether a picture that is not exact becomes the screenshot if the program leaves its loop before it
  /// draws again.
  bool may_be_saved = false;
  /// An item sets this if what it drew is not final, because it is still loading or has drawn coarsely.
  bool& unrefined;
  /// Finds the extent of all the viewport's views. View::bounds must not call it.
  std::function<std::optional<Bounds>()> scene_bounds;

  /// Returns a context for a view that this one hands work on to. It has memory of its own, under `name`, and
  /// lasts as long as this context.
  const ViewContext& child(const std::string& name) const;

  /// Returns a shared buffer with an element for each of the viewport's pixels. It keeps its contents until
  /// the viewport's size changes.
  template <class T>
  SharedBuffer<T> layer_buffer(const std::string& name) const {
    return memory.shared_buffer<T>(bridge, name,
                                   static_cast<std::size_t>(projection.size.x) * projection.size.y);
  }

  /// For View::pick: runs `draw`, whose shader is built for FragmentPart::picking, for one pixel. Returns the
  /// position of the nearest fragment, and the `element_index` that its shader had set. It waits for the
  /// device.
  std::optional<Pick> pick_drawn(glm::vec2 pixel, const std::function<void(GlScope&)>& draw) const {
    return draw_pixel(pixel, draw);
  }
};

/// One `draw` call. It lives until the frame ends.
class View {
 public:
  virtual ~View() = default;

  /// Returns the program's arrays that it will read when the frame ends, so that a change to one between two
  /// `draw` calls is found. Empty ones may be among them.
  virtual std::vector<Array> arrays() const { return {}; }
  /// Returns its kind, followed by whatever tells it from another view of the same arrays. Views are drawn in
  /// the order of these texts, which settles ties in depth.
  virtual std::string description() const { return typeid(*this).name(); }
  /// Returns sentences about its data that the user should see, such as what a reader had to assume. Each is
  /// logged once, as a warning.
  virtual std::vector<std::string> notes() const { return {}; }
  /// Returns whether it is drawn after the views of earlier `draw` calls, and before those of later ones.
  virtual bool keeps_order() const { return false; }
  /// Returns the extent of the data, for a camera that frames it and for automatic axes.
  virtual std::optional<Bounds> bounds(const ViewContext& /*context*/) { return std::nullopt; }
  /// Adds what there is to draw, and draws nothing yet. The view and `context` outlive the items, whose
  /// callbacks may therefore refer to both. A camera that aims itself calls this too, and drops the items.
  virtual void add_items(const ViewContext& context, Items& items) = 0;
  /// Returns what lies at `pixel`, from the top left. The program asks before the frame is drawn, so `memory`
  /// holds what the frame before left there. The renderer fills in Pick::view and Pick::name, and keeps the
  /// nearest answer.
  virtual std::optional<Pick> pick(const ViewContext& /*context*/, glm::vec2 /*pixel*/) {
    return std::nullopt;
  }
};

namespace engine {

std::shared_ptr<View> make_view(const Points& view);
std::shared_ptr<View> make_view(const Lines& view);
std::shared_ptr<View> make_view(const Mesh& view);
std::shared_ptr<View> make_view(const Arrows& view);
std::shared_ptr<View> make_view(const Field& view);
std::shared_ptr<View> make_view(const Exposure& view);
std::shared_ptr<View> make_view(const Axes& view);
std::shared_ptr<View> make_view(const Label& view);
std::shared_ptr<View> make_view(const Marker& view);
std::shared_ptr<View> make_view(const Segment& view);
std::shared_ptr<View> make_view(const Triad& view);
std::shared_ptr<View> make_view(const ScaleBar& view);
std::shared_ptr<View> make_view(const Cloud& view);
std::shared_ptr<View> make_view(const Volume& view);
std::shared_ptr<View> make_view(const Slice& view);
std::shared_ptr<View> make_view(const Streamlines& view);
std::shared_ptr<View> make_view(const GridArrows& view);
std::shared_ptr<View> make_view(const Shaded& view);
std::shared_ptr<View> make_view(const GlCalls& view);
std::shared_ptr<View> make_view(const AmbientOcclusion& view);
std::shared_ptr<View> make_view(const Glyphs& view);

}  // namespace engine

/// Checks the description of a built-in view, and makes its View. Throws `invalid_argument` for arrays that
/// do not suit the view or each other, and for a number that makes no sense. Viewport::draw takes any struct
/// that has a `make_view` in its own namespace.
using engine::make_view;

}  // namespace tandem
