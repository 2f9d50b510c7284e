#include <glad/gl.h>

#include <algorithm>

#include "views/painted_drawing.hpp"

namespace tandem {
namespace engine {
namespace {

constexpr int arrow_sides = 10;
// The tail, the shaft, the back of the head and the head are each a band of two triangles a side.
constexpr unsigned arrow_vertices = 4 * arrow_sides * 6;

class ArrowsDrawing : public PaintedDrawing {
 public:
  ArrowsDrawing(Inputs inputs, const Arrows& view)
      : PaintedDrawing(std::move(inputs)), scale_(view.scale), thickness_(view.thickness) {}

  std::optional<Bounds> bounds(const ViewContext& context) override {
    std::optional<Bounds> box = PaintedDrawing::bounds(context);
    const std::optional<Bounds> vectors = context.toolkit.bounds_of(inputs().extra.array, inputs().count);
    if (!box || !vectors) return box;
    for (int axis = 0; axis < 3; ++axis) {
      const auto [least, most] = std::minmax({0.0, scale_ * vectors->min[axis], scale_ * vectors->max[axis]});
      box->min[axis] += least;
      box->max[axis] += most;
    }
    return box;
  }

  void draw(const ViewContext& context, GlScope& gl) override {
    const ShaderProgram& shader = use_shader(context, "arrows.glsl");
    shader.set("scale", context.scene.length_from_world(scale_));
    shader.set("thickness", thickness_);
    shader.set("sides", arrow_sides);
    stream().draw(gl, GL_TRIANGLES);
  }

 private:
  float scale_;
  float thickness_;
};

}  // namespace
}  // namespace engine

std::shared_ptr<engine::Drawing> make_drawing(const Arrows& view) {
  engine::PaintedDrawing::Inputs inputs{.view = "Arrows",
                                        .positions = view.positions,
                                        .extra = {view.vectors},
                                        .count = view.count,
                                        .instance_vertices = engine::arrow_vertices};
  // In the list above, GCC 12 would warn that a failed copy leaves it uninitialised.
  inputs.paint = view.color;
  engine::check_finite(glm::dvec3(view.scale), "Arrows::scale");
  engine::check_size(view.thickness, "Arrows::thickness");
  engine::check_elements(view.vectors, "Arrows::vectors", 2, 4);
  engine::check_companion(view.vectors, "Arrows::vectors", 2, 4, engine::PaintedDrawing::check(inputs));
  return std::make_shared<engine::ArrowsDrawing>(std::move(inputs), view);
}

}  // namespace tandem
