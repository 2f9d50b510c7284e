#pragma once

#include <functional>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include <tandem/engine/frame.hpp>
#include <tandem/engine/views.hpp>
#include <tandem/interop/bridge.hpp>

#include "scene/items.hpp"
#include "scene/scene_space.hpp"
#include "scene/transfer_edits.hpp"
#include "scene/view_memory.hpp"

namespace tandem::engine {

class LimitChecks;
class Toolkit;

/// What the renderer gives one view to work with.
struct ViewContext {
  Bridge& bridge;
  Device& device;
  /// The engine's kernels and shaders.
  Toolkit& toolkit;
  LimitChecks& limit_checks;
  /// Lasts from frame to frame for the nth view of its type in its viewport, and is freed in the first frame
  /// without one. That view may show other data than before, so check whatever is cached here against it.
  ViewMemory& memory;
  const TransferEdits& transfer_edits;
  /// The camera in world coordinates, and the viewport's size. It is not yet aimed when `bounds` is called.
  const Projection& projection;
  /// The same camera in the space that views draw in.
  const SceneSpace& scene;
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
  /// Finds the extent of all the viewport's views. `View::bounds` must not call it.
  std::function<std::optional<Bounds>()> scene_bounds;

  /// A shared buffer with an element for each of the viewport's pixels. It keeps its contents until the
  /// viewport's size changes.
  template <class T>
  SharedBuffer<T> layer_buffer(const std::string& name) const {
    return memory.shared_buffer<T>(bridge, name,
                                   static_cast<std::size_t>(projection.size.x) * projection.size.y);
  }
};

/// One `Frame::draw` call inside the engine. `make_view` makes it from the program's description, and it
/// lives until the frame ends.
class View {
 public:
  virtual ~View() = default;

  /// The program's arrays that it will read when the frame ends. Empty ones may be among them.
  virtual std::vector<Array> arrays() const { return {}; }
  /// Its kind, followed by whatever tells it from another view of the same arrays. Views are drawn in the
  /// order of these texts, which users never see.
  virtual std::string description() const { return typeid(*this).name(); }
  /// Whether it is drawn after the views of earlier `draw` calls, and before those of later ones.
  virtual bool keeps_order() const { return false; }
  /// The extent of the data, for a camera that frames it and for automatic axes.
  virtual std::optional<Bounds> bounds(const ViewContext& /*context*/) { return std::nullopt; }
  /// Adds what there is to draw, and draws nothing yet. The view and `context` outlive the items, whose
  /// callbacks may therefore refer to both. A camera that aims itself calls this too, and drops the items.
  virtual void add_items(const ViewContext& context, Items& items) = 0;
  /// What lies at `pixel`, from the top left. The program asks before the frame is drawn, so `memory` holds
  /// what the frame before left there. The renderer fills in `Pick::view`, and keeps the nearest answer.
  virtual std::optional<Pick> pick(const ViewContext& /*context*/, glm::vec2 /*pixel*/) {
    return std::nullopt;
  }
};

}  // namespace tandem::engine
