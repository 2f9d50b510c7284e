#include <glad/gl.h>

#include "gpu/toolkit.hpp"
#include "util/internals.hpp"
#include "views/common/painted_view.hpp"
#include "views/points/dots.hpp"
#include "views/points/kernel_spheres.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class PointsView : public PaintedView {
 public:
  PointsView(Inputs inputs, const Points& view)
      : PaintedView(std::move(inputs)),
        radius_(view.radius == 0.0f && view.radii ? 1.0f : view.radius),
        brightness_(view.brightness),
        glows_(view.style == PointStyle::glow) {
    if (!glows_ && stream().length() >= KernelSpheres::fewest)
      by_kernels_ = std::make_unique<KernelSpheres>(view);
  }

  std::optional<Bounds> bounds(const ViewContext& context) override {
    std::optional<Bounds> box = PaintedView::bounds(context);
    if (!box) return std::nullopt;
    const std::optional<Bounds> radii = context.toolkit.bounds_of(inputs().extra.array, inputs().count);
    // Points in a plane stay flat, so that they get a flat camera.
    const bool is_flat = box->min.z == box->max.z && box->min != box->max;
    const glm::dvec3 reach = glm::dvec3(1, 1, is_flat ? 0 : 1) * (radius_ * (radii ? radii->max.x : 1.0));
    return Bounds{box->min - reach, box->max + reach};
  }

  void add_items(const ViewContext& context, Items& items) override {
    // The kernels' spheres are merged in after all GL draws, so they would cover one that has written no
    // depth.
    if (by_kernels_ && !context.has_ordered_views && KernelSpheres::fits(context.projection.size) &&
        parts(context).front() == FragmentPart::all_opaque)
      return by_kernels_->add_items(context, items);
    KernelSpheres::free_memory(context);
    add_common_items(context, items);
    if (glows_) {
      items.glowing.push_back(
          {[this, &context](GlScope& gl, GlowMethod method) { draw_glow(context, gl, method); }});
    } else {
      add_surface_items(context, items, true, [this, &context](GlScope& gl, FragmentPart part) {
        draw_spheres(context, gl, part);
      });
    }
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
  void draw_spheres(const ViewContext& context, GlScope& gl, FragmentPart part) {
    use_sized_shader(context, "points/spheres.glsl", {{"PART", static_cast<int>(part)}});
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    stream().draw(gl, GL_POINTS);
  }

  void draw_glow(const ViewContext& context, GlScope& gl, GlowMethod method) {
    if (method == GlowMethod::blending) {
      use_sized_shader(context, "points/glow_blended.glsl", {});
      glEnable(GL_PROGRAM_POINT_SIZE);
      stream().draw(gl, GL_POINTS);
      return;
    }
    constexpr int side = 4;
    const bool is_counted_on_device = static_cast<bool>(Internals::device_count(inputs().count));
    const ShaderProgram& shader = use_sized_shader(context, "points/glow_counted.glsl",
                                                   {{"SIDE", side},
                                                    {"GROUP", VertexStream::dispatch_group},
                                                    {"COUNTED_ON_DEVICE", is_counted_on_device}});
    stream().dispatch(gl, shader, std::size_t{side} * side);
  }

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
  /// Null unless there are enough spheres for kernels to be the faster.
  std::unique_ptr<KernelSpheres> by_kernels_;
};

}  // namespace

std::shared_ptr<View> make_view(const Points& view) {
  PaintedView::Inputs inputs{.view = "Points",
                             .positions = view.positions,
                             .paint = view.color,
                             .extra = {.array = view.radii, .fallback = 1.0f},
                             .count = view.count};
  check_companion(view.radii, "Points::radii", 1, 1, PaintedView::check(inputs));
  check_size(view.radius, "Points::radius");
  check_size(view.brightness, "Points::brightness");
  const ColorBy* mapped = mapping_of(view.color);
  const bool may_blend = mapped != nullptr ? has_translucent_color(*mapped) : is_all_translucent(view.color);
  if (view.style == PointStyle::dots ||
      (view.style == PointStyle::automatic && !storage_of(view.positions).is_shared && !may_blend)) {
    return make_dots_view(view);
  }
  return std::make_shared<PointsView>(std::move(inputs), view);
}

}  // namespace tandem::engine
