#include <tandem/core/detail/make_error.hpp>

#include "views/common/painted_view.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class GlyphsView : public PaintedView {
 public:
  GlyphsView(Inputs inputs, const Glyphs& view)
      : PaintedView(std::move(inputs)),
        shader_(view.shader),
        primitive_(view.primitive),
        uniforms_(view.uniforms),
        reach_(view.reach) {}

  std::optional<Bounds> bounds(const ViewContext& context) override {
    const std::optional<Bounds> box = PaintedView::bounds(context);
    if (!box) return std::nullopt;
    return Bounds{box->min - reach_, box->max + reach_};
  }

  void add_items(const ViewContext& context, Items& items) override {
    add_common_items(context, items);
    add_surface_items(context, items, false,
                      [this, &context](GlScope& gl, FragmentPart part) { draw(context, gl, part); });
  }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    stream().prepare(context);
    std::optional<Pick> found =
        context.pick_drawn(pixel, [&](GlScope& gl) { draw(context, gl, FragmentPart::picking); });
    if (found && found->index < stream().length()) found->value = value_at(context, found->index.value());
    return found;
  }

 private:
  void draw(const ViewContext& context, GlScope& gl, FragmentPart part) {
    ShaderProgram& shader = use_shader(context, shader_, {{"PART", static_cast<int>(part)}});
    shader.set("scene_unit", static_cast<float>(context.scene.unit));
    set_own_uniforms(shader, uniforms_, part);
    stream().draw(gl, gl_primitive(primitive_));
  }

  Shader shader_;
  Primitive primitive_;
  Uniforms uniforms_;
  double reach_;
};

}  // namespace

std::shared_ptr<View> make_view(const Glyphs& view) {
  // GL promises 16 locations, and the positions and the paint take two.
  constexpr std::size_t most_attributes = 14;
  if (view.vertices == 0 || view.attributes.size() > most_attributes) {
    throw make_error(ErrorCode::invalid_argument, "Glyphs",
                     "Glyphs need a number of `vertices`, and take at most {} attributes.", most_attributes);
  }
  PaintedView::Inputs inputs{
      .view = "Glyphs", .positions = view.positions, .count = view.count, .instance_vertices = view.vertices};
  inputs.paint = view.color;
  const std::size_t needed = PaintedView::check(inputs);
  for (const Array& array : view.attributes) {
    check_elements(array, "Glyphs::attributes", 1, 4);
    check_companion(array, "Glyphs::attributes", 1, 4, needed);
  }
  if (!view.attributes.empty()) {
    inputs.extra = {view.attributes.front()};
    inputs.further.assign(view.attributes.begin() + 1, view.attributes.end());
  }
  check_size(view.reach, "Glyphs::reach");
  return std::make_shared<GlyphsView>(std::move(inputs), view);
}

}  // namespace tandem::engine
