#include <glad/gl.h>

#include "internals.hpp"
#include "render/glow.hpp"
#include "views/dots.hpp"
#include "views/painted_drawing.hpp"
#include "views/toolkit.hpp"

namespace tandem {
namespace engine {
namespace {

class PointsDrawing : public PaintedDrawing {
 public:
  PointsDrawing(Inputs inputs, const Points& view)
      : PaintedDrawing(std::move(inputs)),
        radius_(view.radius == 0.0f && view.radii ? 1.0f : view.radius),
        brightness_(view.brightness),
        glows_(view.style == PointStyle::glow) {}

  Pass pass() const override { return glows_ ? Pass::glow : Pass::opaque; }

  std::optional<Bounds> bounds(const ViewContext& context) override {
    std::optional<Bounds> box = PaintedDrawing::bounds(context);
    if (!box) return std::nullopt;
    const std::optional<Bounds> radii = context.toolkit.bounds_of(inputs().extra.array, inputs().count);
    // Points in a plane stay flat, so that they get a flat camera.
    const bool is_flat = box->min.z == box->max.z && box->min != box->max;
    const glm::dvec3 reach = glm::dvec3(1, 1, is_flat ? 0 : 1) * (radius_ * (radii ? radii->max.x : 1.0));
    return Bounds{box->min - reach, box->max + reach};
  }

  void draw(const ViewContext& context, GlScope& gl) override {
    if (glows_ && Glow::is_counted(context.bridge)) {
      constexpr int side = 4;
      const bool is_counted_on_device = static_cast<bool>(Internals::device_count(inputs().count));
      const ShaderProgram& shader = use_sized_shader(context, "glow_counted.glsl",
                                                     {{"SIDE", side},
                                                      {"GROUP", VertexStream::dispatch_group},
                                                      {"COUNTED_ON_DEVICE", is_counted_on_device}});
      stream().dispatch(gl, shader, std::size_t{side} * side);
      return;
    }
    use_sized_shader(context, glows_ ? "glow_blended.glsl" : "spheres.glsl", {});
    glEnable(glows_ ? GL_PROGRAM_POINT_SIZE : GL_SAMPLE_ALPHA_TO_COVERAGE);
    stream().draw(gl, GL_POINTS);
  }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    stream().stage_arrays(context);
    const StagedArray& positions = stream().attribute(0);
    const StagedArray& radii = stream().attribute(2);
    const std::optional<RayHit> hit = cast_ray(
        context, pixel, "pick_point", stream().length(),
        {positions.data, positions.layout, positions.rescale, radii.data, radii.layout,
         context.scene.length_from_world(radius_), stream().length(), device_count_arg(inputs().count)});
    if (!hit) return std::nullopt;
    return Pick{.index = hit->index,
                .position = fetch_element(context, inputs().positions, hit->index),
                .value = value_at(context, hit->index)};
  }

 private:
  const ShaderProgram& use_sized_shader(const ViewContext& context, std::string_view file,
                                        Toolkit::Switches switches) const {
    const ShaderProgram& shader = use_shader(context, file, std::move(switches));
    shader.set("radius", context.scene.length_from_world(radius_));
    shader.set("default_radius", glows_ ? 2.0f : 3.0f);
    shader.set("brightness", brightness_);
    return shader;
  }

  float radius_;
  float brightness_;
  bool glows_;
};

}  // namespace
}  // namespace engine

std::shared_ptr<engine::Drawing> make_drawing(const Points& view) {
  engine::PaintedDrawing::Inputs inputs{.view = "Points",
                                        .positions = view.positions,
                                        .paint = view.color,
                                        .extra = {.array = view.radii, .fallback = 1.0f},
                                        .count = view.count};
  engine::check_companion(view.radii, "Points::radii", 1, 1, engine::PaintedDrawing::check(inputs));
  engine::check_size(view.radius, "Points::radius");
  engine::check_size(view.brightness, "Points::brightness");
  if (view.style == PointStyle::dots ||
      (view.style == PointStyle::automatic && !engine::Internals::storage(view.positions).is_shared)) {
    return engine::make_dots_drawing(view);
  }
  return std::make_shared<engine::PointsDrawing>(std::move(inputs), view);
}

}  // namespace tandem
