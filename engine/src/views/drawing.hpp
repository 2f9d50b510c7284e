#pragma once

// What a view is inside the engine. `make_drawing` turns a description into a Drawing, which lives for one
// frame.

#include <functional>
#include <optional>
#include <string>

#include <tandem/engine/frame.hpp>
#include <tandem/interop/bridge.hpp>

#include "views/scene_space.hpp"
#include "views/view_memory.hpp"
#include "views/views.hpp"
#include "views/volumes/transfer_edits.hpp"

namespace tandem::engine {

class Canvas;
class Toolkit;

/// What kernels drew: a pixel for each of the viewport's, x fastest and the bottom row first, as GL has them.
/// Depth is in window space, as Projection gives it. Bits from those of 1.0f up, all ones too, mean
/// "nothing".
struct Layer {
  enum class Form {
    packed,       ///< `color` has 8 bytes a pixel: the depth's bits in the high half, sRGB bytes in the low.
    split,        ///< `color` has sRGB bytes, red in the lowest, and `depth` has floats.
    translucent,  ///< `color` has four halfs of premultiplied linear light, to blend over the scene.
  };
  Form form = Form::packed;
  /// Shared buffers.
  Arg color = nullptr;
  Arg depth = nullptr;
  /// The strength of eye-dome lighting: 0 is none, and 1 suits a scan.
  float eye_dome = 0.0f;
};

/// What one Drawing may use and ask for. Each hook gets one, valid for that call.
struct ViewContext {
  Bridge& bridge;
  Device& device;
  /// The engine's kernels and shaders, and work on arrays that several views need.
  Toolkit& toolkit;
  /// Kept from frame to frame for the nth Drawing of its type in its viewport, and freed in the first frame
  /// that lacks one. The view there may be another than before, so check what is cached against it.
  ViewMemory& memory;
  /// Kept for the whole run, and saved with the settings.
  TransferEdits& transfer_edits;
  /// The camera, and the viewport's size. Not yet aimed when `bounds` is called.
  const Projection& projection;
  /// The same view in the space where floats are precise.
  const SceneSpace& scene;
  UpAxis up = UpAxis::y;
  /// Pixels to a point of text or line width: 2 on a dense screen.
  float scale = 1.0f;
  /// Whether the picture is for a screenshot or a recording. The frame is then drawn again, with the same
  /// Drawings and camera, until none calls for refinement; a view may also do all its work in one go.
  bool exact = false;
  /// Whether a picture that is not exact becomes the screenshot if the program leaves its loop before it
  /// draws again.
  bool may_be_saved = false;
  /// Set by a hook whose picture is not the final one. A window shows it, and draws the next frame as usual.
  bool& unrefined;
  /// Finds the extent of all the viewport's views. Not for use in `bounds`.
  std::function<std::optional<Bounds>()> scene_bounds;

  /// A shared buffer with an element for each of the viewport's pixels. It keeps its contents until the size
  /// changes.
  template <class T>
  SharedBuffer<T> target(const std::string& name) const {
    return memory.shared_buffer<T>(bridge, name,
                                   static_cast<std::size_t>(projection.size.x) * projection.size.y);
  }
};

/// The engine calls the hooks in the order declared here, and `compute` on all Drawings before any `draw`, so
/// that a frame costs one hand-over. Only a `compute_over_scene` that has a depth to see comes after `draw`.
/// Those from `compute` to `compute_over_scene` repeat while refining.
class Drawing {
 public:
  /// When `draw` is called, and into what.
  enum class Pass {
    none,        ///< Never: kernels do the drawing.
    opaque,      ///< First, multisampled, with depth.
    blended,     ///< After opaque views and layers, with premultiplied alpha.
    glow,        ///< Last, into the Glow, with the depth map in texture unit 1.
    over_scene,  ///< Never; `compute_over_scene` is called instead.
  };

  virtual ~Drawing() = default;

  virtual Pass pass() const { return Pass::none; }
  /// Whether an opaque view has edges that are worth the memory of multisampling.
  virtual bool has_edges(const Projection&) const { return true; }
  /// Whether an opaque view might blend with a sample, or colour it and leave its depth at the far plane.
  virtual bool needs_cleared_samples() const { return false; }
  /// Whether `draw` needs view.glsl to describe the world, and not the scene's space.
  virtual bool draws_in_world() const { return false; }
  /// Whether a blended view hides the glow and the volumes behind it.
  virtual bool occludes() const { return false; }
  /// The extent of the data. It is asked for when a camera frames it, and each frame for automatic axes.
  virtual std::optional<Bounds> bounds(const ViewContext&) { return std::nullopt; }

  /// Runs kernels. With `Pass::none` it may return an opaque layer.
  virtual std::optional<Layer> compute(const ViewContext&) { return std::nullopt; }
  virtual void draw(const ViewContext&, GlScope&) {}
  /// Runs kernels that see everything else, and returns a layer. `scene_depth` is laid out as a Layer's, and
  /// is empty if nothing opaque has been drawn.
  virtual std::optional<Layer> compute_over_scene(const ViewContext&,
                                                  const SharedBuffer<float>& /*scene_depth*/) {
    return std::nullopt;
  }

  /// Adds colour bars and text, which appear in screenshots.
  virtual void annotate(const ViewContext&, Canvas&) {}
  /// The view's own ImGui widgets, in the overlay below the parameters. Not called while that is hidden.
  virtual void controls(const ViewContext&) {}

  /// What lies at `pixel`, from the top left. It is called from the program's loop, so before this frame's
  /// `compute`: `memory` holds what the frame before left. The engine fills in `Pick::view` and keeps the
  /// nearest.
  virtual std::optional<Pick> pick(const ViewContext&, glm::vec2 /*pixel*/) { return std::nullopt; }
};

}  // namespace tandem::engine
