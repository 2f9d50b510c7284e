#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "views/canvas.hpp"
#include "views/vertex_stream.hpp"

namespace tandem::engine {

/// What the views with positions and a Paint have in common. Their shaders take the position at location 0,
/// the paint at 1, and whatever else they need at 2.
class PaintedDrawing : public Drawing {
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
  };

  /// Checks all but `extra`, and returns how many elements the arrays that go with the positions need.
  static std::size_t check(const Inputs& inputs);

  Pass pass() const override { return Pass::opaque; }
  std::optional<Bounds> bounds(const ViewContext& context) override;
  std::optional<Layer> compute(const ViewContext& context) override;
  void annotate(const ViewContext& context, Canvas& canvas) override;

 protected:
  explicit PaintedDrawing(Inputs inputs);

  /// Puts a shader to use, with the uniforms of paint.glsl and placement.glsl set.
  const ShaderProgram& use_shader(const ViewContext& context, std::string_view file,
                                  Toolkit::Switches switches = {}) const;
  /// The mapped value of an element, if the paint maps one.
  std::optional<double> value_at(const ViewContext& context, std::size_t index) const;

  const Inputs& inputs() const { return inputs_; }
  VertexStream& stream() { return stream_; }

 private:
  Count position_count() const { return inputs_.indices ? Count() : inputs_.count; }

  Inputs inputs_;
  VertexStream stream_;
  ColorBar bar_;
};

/// Where a ray first meets one of a view's elements.
struct RayHit {
  std::size_t index = 0;
  glm::dvec3 position{0.0};
};

/// Runs a kernel of pick.cl over `elements`, with `arguments` before the ones that they all end with.
std::optional<RayHit> cast_ray(const ViewContext& context, glm::vec2 pixel, std::string_view kernel,
                               std::size_t elements, std::vector<Arg> arguments);

}  // namespace tandem::engine
