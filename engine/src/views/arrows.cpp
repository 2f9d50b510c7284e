#include <glad/gl.h>

#include <algorithm>

#include "views/common/paint_shader.hpp"
#include "views/common/painted_view.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

constexpr int arrow_sides = 10;
// The tail, the shaft, the back of the head and the head are each a band of two triangles a side.
constexpr unsigned arrow_vertices = 4 * arrow_sides * 6;

class ArrowsView : public PaintedView {
 public:
  ArrowsView(Inputs inputs, const Arrows& view, glm::dvec3 origin)
      : PaintedView(std::move(inputs)), scale_(view.scale), thickness_(view.thickness), origin_(origin) {}

  std::optional<Bounds> bounds(const ViewContext& context) override {
    std::optional<Bounds> box = PaintedView::bounds(context);
    const std::optional<Bounds> vectors = context.toolkit.bounds_of(inputs().extra.array, inputs().count);
    if (!box || !vectors) return box;
    for (int axis = 0; axis < 3; ++axis) {
      const auto [least, most] = std::minmax({0.0, scale_ * vectors->min[axis], scale_ * vectors->max[axis]});
      box->min[axis] += least;
      box->max[axis] += most;
    }
    return box;
  }

  void add_items(const ViewContext& context, Items& items) override {
    add_common_items(context, items);
    add_surface_items(context, items, false,
                      [this, &context](GlScope& gl, FragmentPart part) { draw(context, gl, part); });
  }

 private:
  void draw(const ViewContext& context, GlScope& gl, FragmentPart part) {
    const ShaderProgram& shader =
        use_shader(context, "geometry/arrows.glsl", {{"PART", static_cast<int>(part)}});
    if (origin_ != glm::dvec3(0.0)) place_from(context, shader, origin_);
    shader.set("scale", context.scene.length_from_world(scale_));
    shader.set("thickness", thickness_);
    shader.set("sides", arrow_sides);
    stream().draw(gl, GL_TRIANGLES);
  }

  float scale_;
  float thickness_;
  glm::dvec3 origin_;
};

}  // namespace

std::shared_ptr<View> make_view(const Arrows& view) { return make_view_from(glm::dvec3(0.0), view); }

std::shared_ptr<View> make_view_from(glm::dvec3 origin, const Arrows& view) {
  PaintedView::Inputs inputs{.view = "Arrows",
                             .positions = view.positions,
                             .extra = {view.vectors},
                             .count = view.count,
                             .instance_vertices = arrow_vertices};
  // This is not in the list above, where GCC 12 would warn that a failed copy leaves it uninitialised.
  inputs.paint = view.color;
  check_finite(glm::dvec3(view.scale), "Arrows::scale");
  check_size(view.thickness, "Arrows::thickness");
  check_elements(view.vectors, "Arrows::vectors", 2, 4);
  check_companion(view.vectors, "Arrows::vectors", 2, 4, PaintedView::check(inputs));
  return std::make_shared<ArrowsView>(std::move(inputs), view, origin);
}

}  // namespace tandem::engine
