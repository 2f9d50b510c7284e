#pragma once

// What views hand to the renderer. An item says what kind of drawing it is, and holds a callback that does
// it. The renderer decides when each kind is drawn, and into which target.

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <tandem/engine/views.hpp>
#include <tandem/interop/bridge.hpp>

namespace tandem {

class Histogram;
class ViewMemory;

/// A picture that kernels have drawn, in shared buffers. It has a pixel for each of the viewport's, with x
/// fastest and the bottom row first, as in GL. Depth is in window space. A depth whose bits are those of 1.0f
/// or greater, such as all ones, marks an empty pixel.
struct Layer {
  /// How its pixels are stored.
  enum class Form {
    packed,       ///< `color` has 8 bytes a pixel: the depth's bits in the high half, sRGB bytes in the low.
    split,        ///< `color` has sRGB bytes, red in the lowest, and `depth` has floats.
    translucent,  ///< `color` has four halfs of premultiplied linear light, to blend over the scene.
  };
  /// Which of the buffers below it has, and what they hold.
  Form form = Form::packed;
  /// A shared buffer, as `form` describes it.
  Arg color = nullptr;
  /// A shared buffer for the split form.
  Arg depth = nullptr;
  /// For a translucent layer with edges: a word that differs between pixels that show different surfaces.
  std::optional<Arg> surfaces;
  /// The strength of eye-dome lighting: 0 is none, and 1 suits a laser scan.
  float eye_dome = 0.0f;
  /// For a translucent layer that is combined with those of other processes: a float for each pixel, which is
  /// its distance along the view axis, or for a maximum the negative of its position in the table.
  std::optional<Arg> order;
};

/// Launches the kernels that a GL draw depends on, such as those that copy its arrays to shared buffers.
struct Preparation {
  /// It runs before any of the frame's draws, but after every View::add_items.
  std::function<void()> launch;
};

/// Which of a view's fragments one draw call keeps. A shader that includes <tandem/output.glsl> is built for
/// one of these.
enum class FragmentPart {
  picking = -1,     ///< All, for ViewContext::pick_drawn.
  all_opaque,       ///< All, as if their alpha were 1.
  opaque,           ///< Those whose alpha is 1.
  translucent,      ///< The others.
  all_translucent,  ///< All, as translucent fragments.
};

/// GL draw calls that test and write depth.
struct OpaqueDraw {
  /// The target and the block of <tandem/view.glsl> are bound, and the depth test is on.
  std::function<void(GlScope&)> draw;
  /// Whether it has slanted edges, which need multisampling.
  bool has_edges = true;
  /// Whether it may blend with the colour behind it, or write a colour and no depth.
  bool reads_background = false;
  /// Whether the matrices of view.glsl must take world coordinates, rather than those of the SceneSpace.
  bool is_in_world = false;
  /// Whether it changes no state but what it binds. A run of such draws shares one set-up of the rasterizer.
  bool is_batched = false;
};

/// Lines are drawn twice. If their soft edges wrote depth, they would cut a halo out of the lines behind
/// them.
enum class LinePart {
  cores,   ///< Only depth is written, where a line covers most of a pixel.
  colors,  ///< Premultiplied colours are blended over the scene, and no depth is written.
};

/// GL draw calls for opaque lines, which antialias their own edges.
struct LineDraw {
  /// The masks and the blending for the part are set.
  std::function<void(GlScope&, LinePart)> draw;
  /// Without cores they hide nothing, and lie under all that is translucent. That suits a backdrop.
  bool has_cores = true;
};

/// GL draw calls whose shaders hand translucent fragments to the compositor, through <tandem/output.glsl>.
/// They run twice, and must make the same fragments both times.
struct TranslucentDraw {
  /// Its shader must be built for FragmentPart::translucent or FragmentPart::all_translucent.
  std::function<void(GlScope&)> draw;
  /// Whether it has slanted edges that its shader does not antialias.
  bool has_edges = true;
};

/// GL draw calls that blend over one another in the order in which the program made them. Together they are
/// one translucent fragment in each pixel, at the depth of the nearest.
struct BlendedDraw {
  /// The target starts out clear, and holds premultiplied light. The matrices of view.glsl take world
  /// coordinates.
  std::function<void(GlScope&)> draw;
  /// Whether the depth is written by a second run, so that the first need not hide what is drawn after it.
  bool runs_again_for_depth = true;
};

/// Kernels that draw an opaque layer, or none while there is nothing to show yet.
struct KernelDraw {
  /// Launches the kernels. The layer must not be translucent.
  std::function<std::optional<Layer>()> draw;
  /// Whether it shows a surface, whose outline is to be antialiased.
  bool has_edges = false;
};

namespace engine {

class Canvas;

/// How glowing light is added up.
enum class GlowMethod {
  atomics,   ///< A compute shader adds to the image of glow_counts.glsl. This is faster on a GPU.
  blending,  ///< The rasterizer blends into the framebuffer. This is faster where GL is in software.
};

/// GL calls that add light. The scene's depth is in texture unit 1.
struct GlowDraw {
  std::function<void(GlScope&, GlowMethod)> draw;
};

/// Kernels that draw opaque things with antialiased edges, which meet those that GL draws sample by sample.
struct SampleDraw {
  /// Draws into samples that all of a viewport's SampleDraws share, which shaders/compositor/layers.h
  /// describes. The first is given an empty handle, and sets it to a cleared buffer of its own.
  std::function<void(SharedBuffer<glm::uvec2>& samples)> draw;
};

/// What GL has drawn, as rays need it. Each buffer is empty if the viewport has nothing of its kind.
struct RasterizedScene {
  /// The depth of the opaque items, laid out as a Layer's.
  SharedBuffer<float> depth;
  /// The translucent fragments, laid out as shaders/volumes/fragments.cl describes.
  SharedBuffer<glm::uvec2> fragments;
  /// Whether the layer must have an `order`.
  bool needs_order = false;
};

/// Kernels that cast rays through all of a viewport's volumes, up to the scene's depth. The rays take in the
/// fragments as they pass them, so the layer that they return holds everything that is translucent.
struct VolumeDraw {
  std::function<std::optional<Layer>(const RasterizedScene&)> draw;
  /// Whether the layer has `surfaces`.
  bool has_edges = false;
  /// How many views it draws, and whether any of them shows a maximum.
  std::size_t views = 0;
  bool has_maximum = false;
};

/// Text, ticks or a colour bar on top of the picture. It runs after all other items.
struct Annotation {
  std::function<void(Canvas&)> draw;
  /// Whether a camera that aims itself must leave room for it. It is then also run on a Canvas that only
  /// measures, perhaps before any other item.
  bool needs_room = false;
};

/// A transfer function that the overlay offers an editor for.
struct EditableTransfer {
  /// Holds the view's EditedTransfer, and whatever the editor keeps between frames.
  ViewMemory* memory = nullptr;
  /// Counts the volume's values. It is called only while the editor is open.
  std::function<std::shared_ptr<const Histogram>()> histogram;
  bool starts_open = false;
};

}  // namespace engine

/// The items of all the views in one viewport.
struct Items {
  /// @{
  /// The items of one kind, which a view appends to.
  std::vector<Preparation> preparations;
  std::vector<OpaqueDraw> opaque;
  std::vector<KernelDraw> kernel_drawn;
  std::vector<LineDraw> lines;
  std::vector<BlendedDraw> blended;
  std::vector<TranslucentDraw> translucent;
  /// @}
  /// @{
  /// Kinds that need the engine's private shaders. A view of your own gets them by handing its work on to a
  /// built-in one.
  std::optional<AmbientOcclusion> occlusion;
  std::vector<engine::SampleDraw> sampled;
  std::vector<engine::GlowDraw> glowing;
  std::optional<engine::VolumeDraw> volumes;
  std::vector<engine::Annotation> annotations;
  std::vector<engine::EditableTransfer> transfers;
  /// @}
};

}  // namespace tandem
