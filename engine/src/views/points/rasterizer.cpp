#include "views/points/rasterizer.hpp"

#include <algorithm>
#include <bit>
#include <glm/matrix.hpp>

#include "util/screen_box.hpp"

namespace tandem::engine {
namespace {

constexpr std::uint32_t no_point = ~0U;

float pixels_per_scene_unit(const Projection& projection) {
  return projection.projection[1][1] * static_cast<float>(projection.size.y) / 2.0f;
}

RasterView raster_view(const Projection& projection, const glm::dmat4& to_scene, PointSize size) {
  const glm::mat4& matrix = projection.projection;
  const float pixels_per_unit = pixels_per_scene_unit(projection);
  const float depth_per_unit = -(projection.perspective ? matrix[3][2] : matrix[2][2]) / 2.0f;
  return {.to_window = window_matrix(projection) * to_scene,
          .size = projection.size,
          .radius = static_cast<float>(size.radius * to_scene[0].x) * pixels_per_unit,
          .least_radius = size.least,
          .most_radius = size.most,
          .depth_per_pixel = depth_per_unit / pixels_per_unit};
}

}  // namespace

Rasterizer::Rasterizer(const ViewContext& context, PointSize size, const glm::dmat4& to_scene)
    : context_(context),
      to_window_(window_matrix(context.scene.projection) * to_scene),
      wide_atomics_(has_wide_atomics(context.device)),
      pixels_per_unit_(static_cast<float>(to_scene[0].x) * pixels_per_scene_unit(context.scene.projection)),
      view_(raster_view(context.scene.projection, to_scene, size)) {}

Kernel Rasterizer::kernel(std::string_view file, std::string_view name, Toolkit::Defines defines) const {
  defines.emplace_back("WIDE_ATOMICS", wide_atomics_ ? "1" : "0");
  return context_.toolkit.kernel(file, name, defines);
}

void Rasterizer::sweep(Sweep sweep, const Draw& draw) const {
  for (sweep.view.pass = 0; sweep.view.pass < passes(); ++sweep.view.pass) draw(sweep);
}

Layer Rasterizer::picture(const Draw& draw, float eye_dome) const {
  if (wide_atomics_) {
    const auto pixels = packed_pixels().untyped();
    pixels.fill(std::as_bytes(std::span(&no_point, 1)), {0, pixels.bytes()});
    sweep({view_, pixels, nullptr}, draw);
  } else {
    split_colors().fill(no_point);
    split_depths().fill(no_point);
    sweep({view_, split_colors(), split_depths()}, draw);
  }
  return layer(eye_dome);
}

Layer Rasterizer::layer(float eye_dome) const {
  if (wide_atomics_) return {.form = Layer::Form::packed, .color = packed_pixels(), .eye_dome = eye_dome};
  return {.form = Layer::Form::split, .color = split_colors(), .depth = split_depths(), .eye_dome = eye_dome};
}

void Rasterizer::clear(HiddenPixels& pixels) const {
  const auto provide = [&](Buffer<std::uint32_t>& buffer, const std::string& name,
                           std::size_t words_per_pixel) {
    const std::size_t count = words_per_pixel * view_.size.x * view_.size.y;
    if (!buffer || buffer.size() != count) {
      buffer = context_.device.buffer<std::uint32_t>(name, count);
      buffer.set_priority(Priority::high);
    }
    buffer.fill(no_point);
  };
  provide(pixels.colors, "refined point pixels", wide_atomics_ ? 2 : 1);
  if (!wide_atomics_) provide(pixels.depths, "refined point depths", 1);
}

Sweep Rasterizer::sweep_into(const HiddenPixels& pixels, int pass) const {
  Sweep result{view_, pixels.colors, wide_atomics_ ? Arg(nullptr) : Arg(pixels.depths)};
  result.view.pass = pass;
  return result;
}

void Rasterizer::show(const HiddenPixels& pixels) const {
  if (wide_atomics_) {
    packed_pixels().copy_from(Buffer<glm::uvec2>(pixels.colors.untyped()));
  } else {
    split_colors().copy_from(pixels.colors);
    split_depths().copy_from(pixels.depths);
    pixels.depths.discard();
  }
  pixels.colors.discard();
}

std::optional<RasterHit> Rasterizer::pick(glm::vec2 pixel, const Draw& draw) const {
  // The same view, through a viewport of one pixel.
  const glm::dvec2 middle(pixel.x, static_cast<float>(view_.size.y) - pixel.y);
  glm::dmat4 shift(1);
  shift[3] = {0.5 - middle, 0, 1};
  const glm::dmat4 to_window = shift * to_window_;
  RasterView view = view_;
  view.to_window = to_window;
  view.size = {1, 1};

  auto& colors = context_.memory.get<Buffer<std::uint32_t>>("picked colour");
  auto& depths = context_.memory.get<Buffer<std::uint32_t>>("picked depth");
  if (!colors) colors = context_.device.buffer<std::uint32_t>("picked colour", 2);
  if (!depths) depths = context_.device.buffer<std::uint32_t>("picked depth", 1);
  for (const float reach : {0.0f, 4.0f * context_.scale}) {
    view.least_radius = std::max(view_.least_radius, reach);
    view.most_radius = std::max(view_.most_radius, reach);
    colors.fill(no_point);
    depths.fill(no_point);
    sweep({view, colors, depths}, draw);
    const std::vector<std::uint32_t> found = colors.read();
    const std::uint32_t depth = wide_atomics_ ? found[1] : depths.read()[0];
    if (depth == no_point) continue;
    const glm::dvec4 position =
        glm::inverse(to_window) * glm::dvec4(0.5, 0.5, std::bit_cast<float>(depth), 1);
    return RasterHit{glm::dvec3(position) / position.w, found[0]};
  }
  return std::nullopt;
}

}  // namespace tandem::engine
