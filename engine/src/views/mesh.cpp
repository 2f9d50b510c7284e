#include <glad/gl.h>

#include "views/painted_drawing.hpp"

namespace tandem {
namespace engine {
namespace {

class MeshDrawing : public PaintedDrawing {
 public:
  explicit MeshDrawing(Inputs inputs) : PaintedDrawing(std::move(inputs)) {}

  void draw(const ViewContext& context, GlScope& gl) override {
    use_shader(context, "mesh.glsl");
    stream().draw(gl, GL_TRIANGLES);
  }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    stream().stage_arrays(context);
    const StagedArray& positions = stream().attribute(0);
    const std::optional<RayHit> hit =
        cast_ray(context, pixel, "pick_triangle", stream().length() / 3,
                 {positions.data, positions.layout, positions.rescale, positions.size,
                  stream().indices().data, stream().length(), device_count_arg(inputs().count)});
    if (!hit) return std::nullopt;
    return Pick{.index = hit->index, .position = hit->position};
  }
};

}  // namespace
}  // namespace engine

std::shared_ptr<engine::Drawing> make_drawing(const Mesh& view) {
  engine::PaintedDrawing::Inputs inputs{.view = "Mesh",
                                        .positions = view.positions,
                                        .paint = view.color,
                                        .extra = {view.normals},
                                        .indices = view.indices,
                                        .count = view.count};
  engine::check_companion(view.normals, "Mesh::normals", 3, 4, engine::PaintedDrawing::check(inputs));
  return std::make_shared<engine::MeshDrawing>(std::move(inputs));
}

}  // namespace tandem
