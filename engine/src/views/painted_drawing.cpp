#include "views/painted_drawing.hpp"

#include <glm/matrix.hpp>

#include "internals.hpp"
#include "views/color_scale.hpp"
#include "views/toolkit.hpp"

namespace tandem::engine {
namespace {

std::size_t capacity_of(const PaintedDrawing::Inputs& inputs) {
  return inputs.indices ? check_indices(inputs.indices, inputs.view + "::indices") : inputs.positions.size();
}

VertexStream::Attribute paint_attribute(const Paint& paint) {
  if (const auto* colors = std::get_if<Array>(&Internals::content(paint))) return {*colors, StageAs::colors};
  if (const auto* mapped = std::get_if<ColorBy>(&Internals::content(paint)))
    return {mapped->values, StageAs::values};
  return {};
}

}  // namespace

std::size_t PaintedDrawing::check(const Inputs& inputs) {
  check_elements(inputs.positions, inputs.view + "::positions", 2, 4);
  const std::size_t count =
      check_count(inputs.count, capacity_of(inputs), inputs.indices ? inputs.indices : inputs.positions,
                  inputs.view + "::count");
  const std::size_t needed = inputs.indices ? inputs.positions.size() : count;
  check_paint(inputs.paint, inputs.view + "::color", needed);
  return needed;
}

PaintedDrawing::PaintedDrawing(Inputs inputs)
    : inputs_(std::move(inputs)),
      stream_({.view = inputs_.view,
               .attributes = {{inputs_.positions, StageAs::positions},
                              paint_attribute(inputs_.paint),
                              inputs_.extra},
               .indices = inputs_.indices,
               .count = inputs_.count,
               .capacity = capacity_of(inputs_),
               .instance_vertices = inputs_.instance_vertices}) {}

std::optional<Bounds> PaintedDrawing::bounds(const ViewContext& context) {
  return context.toolkit.bounds_of(inputs_.positions, position_count());
}

std::optional<Layer> PaintedDrawing::compute(const ViewContext& context) {
  if (const auto* mapped = std::get_if<ColorBy>(&Internals::content(inputs_.paint))) {
    bar_ = color_scale(context, *mapped, position_count());
  }
  stream_.prepare(context, bar_.range);
  return std::nullopt;
}

void PaintedDrawing::annotate(const ViewContext& /*context*/, Canvas& canvas) { canvas.color_bar(bar_); }

const ShaderProgram& PaintedDrawing::use_shader(const ViewContext& context, std::string_view file,
                                                Toolkit::Switches switches) const {
  const ShaderProgram& shader =
      use_painted_shader(context, file, inputs_.paint, stream_.attribute(1), std::move(switches));
  const Placement& placement = stream_.attribute(0).rescale;
  shader.set("placement", glm::transpose(glm::mat4(placement[0].for_floats(), placement[1].for_floats(),
                                                   placement[2].for_floats(), glm::vec4(0.0f))));
  return shader;
}

std::optional<double> PaintedDrawing::value_at(const ViewContext& context, std::size_t index) const {
  const auto* mapped = std::get_if<ColorBy>(&Internals::content(inputs_.paint));
  if (mapped == nullptr) return std::nullopt;
  return fetch_value(context, mapped->values, index);
}

std::optional<RayHit> cast_ray(const ViewContext& context, glm::vec2 pixel, std::string_view kernel,
                               std::size_t elements, std::vector<Arg> arguments) {
  if (elements == 0) return std::nullopt;
  struct alignas(16) PickRay {
    glm::vec4 origin;
    glm::vec4 direction;
    glm::vec4 pixel;
  };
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
    context.toolkit.kernel("pick.cl", kernel).launch(Range(elements).padded_to_groups_of(64), arguments);
  }
  const std::vector<std::uint32_t> found = nearest.read();
  if (found[1] == none) return std::nullopt;
  return RayHit{found[1], context.scene.to_world(ray.origin + from_ordered_bits(found[0]) * ray.direction)};
}

}  // namespace tandem::engine
