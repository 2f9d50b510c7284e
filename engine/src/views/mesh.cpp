#include <glad/gl.h>

#include "views/common/painted_view.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class MeshView : public PaintedView {
 public:
  explicit MeshView(Inputs inputs) : PaintedView(std::move(inputs)) {}

  void add_items(const ViewContext& context, Items& items) override {
    add_common_items(context, items);
    const std::size_t first = items.opaque.size();
    add_surface_items(context, items, false, [this, &context](GlScope& gl, Part part) {
      use_shader(context, "geometry/mesh.glsl",
                 {{"PART", static_cast<int>(part)},
                  {"HAS_NORMALS", static_cast<bool>(inputs().extra.array)},
                  {"IS_PLACED", !context.scene.is_world()}});
      stream().draw(gl, GL_TRIANGLES, VertexStream::Missing::unread);
    });
    for (OpaqueDraw& added : std::span(items.opaque).subspan(first)) added.is_batched = true;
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

std::shared_ptr<View> make_view(const Mesh& view) {
  PaintedView::Inputs inputs{.view = "Mesh",
                             .positions = view.positions,
                             .paint = view.color,
                             .extra = {view.normals},
                             .indices = view.indices,
                             .count = view.count};
  check_companion(view.normals, "Mesh::normals", 3, 4, PaintedView::check(inputs));
  return std::make_shared<MeshView>(std::move(inputs));
}

}  // namespace tandem::engine
