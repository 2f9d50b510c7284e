#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/shader_choice.hpp"
#include "scene/canvas.hpp"
#include "views/common/parts.hpp"
#include "views/common/vertex_stream.hpp"

namespace tandem::engine {

/// What the views with positions and a Paint have in common. Their shaders take the position at location 0,
/// the paint at 1, and whatever else they need at 2.
class PaintedView : public View {
 public:
  struct Inputs {
    /// The view's type, such as "Mesh".
    std::string view;
    Array positions;
    Paint paint;
    VertexStream::Attribute extra;
    Array indices;
    Count count;
    unsigned instance_vertices = 0;
    /// For the locations from 3 on.
    std::vector<Array> further;
  };

  /// Checks every input except `extra` and `further`. Returns how many elements the arrays that accompany the
  /// positions need.
  static std::size_t check(const Inputs& inputs);

  std::vector<Array> arrays() const override;
  std::string description() const override;
  std::optional<Bounds> bounds(const ViewContext& context) override;

 protected:
  explicit PaintedView(Inputs inputs);

  /// Adds the items that come before and after the view's own draw: staging its arrays, and its colour bar.
  void add_common_items(const ViewContext& context, Items& items);
  /// The parts in which the view is drawn.
  std::vector<FragmentPart> parts(const ViewContext& context) const {
    return parts_of(context, inputs_.paint, position_count());
  }
  /// Adds an item for each of those parts, in which `draw` runs a shader that includes <tandem/output.glsl>.
  void add_surface_items(const ViewContext& context, Items& items, bool has_soft_edges,
                         const std::function<void(GlScope&, FragmentPart)>& draw) const;
  /// Puts a shader to use, with the uniforms of paint.glsl and placement.glsl set.
  ShaderProgram& use_shader(const ViewContext& context, const ShaderChoice& file,
                            Toolkit::Switches switches = {}) const;
  /// The mapped value of an element, if the paint maps one.
  std::optional<double> value_at(const ViewContext& context, std::size_t index) const;

  const Inputs& inputs() const { return inputs_; }
  VertexStream& stream() { return stream_; }

 private:
  Count position_count() const { return inputs_.indices ? Count() : inputs_.count; }

  Inputs inputs_;
  VertexStream stream_;
  /// Null unless the paint maps values, since a bar is large and a frame may have thousands of views.
  std::unique_ptr<ColorBar> bar_;
};

/// Where a ray first meets one of a view's elements.
struct RayHit {
  std::size_t index = 0;
  glm::dvec3 position{0.0};
};

/// Runs a kernel of pick.cl over `elements`, and waits for it. `arguments` are those before the ray, the pass
/// and the result, which each such kernel ends with.
std::optional<RayHit> cast_ray(const ViewContext& context, glm::vec2 pixel, std::string_view kernel,
                               std::size_t elements, std::vector<Arg> arguments);

}  // namespace tandem::engine
