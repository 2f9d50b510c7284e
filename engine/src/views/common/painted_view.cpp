#include "views/common/painted_view.hpp"

#include <glm/matrix.hpp>

#include "gpu/toolkit.hpp"
#include "util/internals.hpp"
#include "views/common/color_scale.hpp"
#include "views/common/paint_shader.hpp"

namespace tandem::engine {
namespace {

std::size_t capacity_of(const PaintedView::Inputs& inputs) {
  return inputs.indices ? check_indices(inputs.indices, inputs.view + "::indices") : inputs.positions.size();
}

std::vector<VertexStream::Attribute> attributes_of(const PaintedView::Inputs& inputs) {
  std::vector<VertexStream::Attribute> attributes{
      {inputs.positions, StageAs::positions},
      {array_of(inputs.paint), mapping_of(inputs.paint) != nullptr ? StageAs::values : StageAs::colors},
      inputs.extra};
  for (const Array& array : inputs.further) attributes.push_back({array});
  return attributes;
}

}  // namespace

std::size_t PaintedView::check(const Inputs& inputs) {
  check_elements(inputs.positions, inputs.view + "::positions", 2, 4);
  const std::size_t count =
      check_count(inputs.count, capacity_of(inputs), inputs.indices ? inputs.indices : inputs.positions,
                  inputs.view + "::count");
  const std::size_t needed = inputs.indices ? inputs.positions.size() : count;
  check_paint(inputs.paint, inputs.view + "::color", needed);
  return needed;
}

PaintedView::PaintedView(Inputs inputs)
    : inputs_(std::move(inputs)),
      stream_({.view = inputs_.view,
               .attributes = attributes_of(inputs_),
               .indices = inputs_.indices,
               .count = inputs_.count,
               .capacity = capacity_of(inputs_),
               .instance_vertices = inputs_.instance_vertices}) {}

std::optional<Bounds> PaintedView::bounds(const ViewContext& context) {
  return context.toolkit.bounds_of(inputs_.positions, position_count());
}

std::vector<Array> PaintedView::arrays() const {
  std::vector<Array> all{inputs_.positions, array_of(inputs_.paint), inputs_.extra.array, inputs_.indices,
                         Internals::device_count(inputs_.count)};
  all.insert(all.end(), inputs_.further.begin(), inputs_.further.end());
  return all;
}

std::string PaintedView::description() const { return inputs_.view + describe(inputs_.paint); }

void PaintedView::add_surface_items(const ViewContext& context, Items& items, bool has_soft_edges,
                                    const std::function<void(GlScope&, FragmentPart)>& draw) const {
  for (const FragmentPart part : parts(context)) {
    const auto draw_part = [draw, part](GlScope& gl) { draw(gl, part); };
    if (is_translucent(part)) {
      items.translucent.push_back({.draw = draw_part, .has_edges = !has_soft_edges});
    } else {
      items.opaque.push_back({.draw = draw_part});
    }
  }
}

void PaintedView::add_common_items(const ViewContext& context, Items& items) {
  const ColorBy* mapped = mapping_of(inputs_.paint);
  if (mapped == nullptr)
    return items.preparations.push_back({[this, &context] { stream_.prepare(context); }});
  if (!bar_) bar_ = std::make_unique<ColorBar>();
  items.preparations.push_back({[this, &context, mapped] {
    *bar_ = color_scale(context, *mapped, position_count());
    stream_.prepare(context, bar_->range, bar_->scale);
  }});
  add_color_scale(context, items, *mapped, position_count(), *bar_);
}

ShaderProgram& PaintedView::use_shader(const ViewContext& context, const ShaderChoice& file,
                                       Toolkit::Switches switches) const {
  ShaderProgram& shader = use_painted_shader(context, file, inputs_.paint, stream_.attribute(1),
                                             bar_ ? bar_->range : ValueRange{}, std::move(switches));
  const auto& [x, y, z] = stream_.attribute(0).rescale.axis;
  shader.set("placement",
             glm::transpose(glm::mat4(as_uniform(x), as_uniform(y), as_uniform(z), glm::vec4(0))));
  return shader;
}

std::optional<double> PaintedView::value_at(const ViewContext& context, std::size_t index) const {
  const ColorBy* mapped = mapping_of(inputs_.paint);
  if (mapped == nullptr) return std::nullopt;
  return fetch_value(context, mapped->values, index);
}

std::optional<RayHit> cast_ray(const ViewContext& context, glm::vec2 pixel, std::string_view kernel,
                               std::size_t elements, std::vector<Arg> arguments) {
  if (elements == 0) return std::nullopt;
  const Projection& projection = context.scene.projection;
  const Ray ray = projection.ray(pixel);
  const float width =
      2.0f * context.scale / (projection.projection[1][1] * static_cast<float>(projection.size.y));
  const PickRay pick_ray{{ray.origin, 0.0f},
                         {ray.direction, 0.0f},
                         projection.perspective ? glm::vec4(0, width, 0, 0) : glm::vec4(width, 0, 0, 0)};

  constexpr std::uint32_t none = ~0U;
  const Buffer<std::uint32_t> nearest = context.device.buffer<std::uint32_t>("nearest pick", 2);
  nearest.fill(none);
  arguments.insert(arguments.end(), {pick_ray, 0, nearest});
  for (const int pass : {0, 1}) {
    arguments[arguments.size() - 2] = pass;
    context.toolkit.kernel("arrays/pick.cl", kernel)
        .launch(Range(elements).padded_to_groups_of(64), arguments);
  }
  const std::vector<std::uint32_t> found = nearest.read();
  if (found[1] == none) return std::nullopt;
  return RayHit{found[1], context.scene.to_world(ray.origin + from_ordered_bits(found[0]) * ray.direction)};
}

}  // namespace tandem::engine
