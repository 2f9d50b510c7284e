#include "views/dots.hpp"

#include <algorithm>

#include "internals.hpp"
#include "views/color_scale.hpp"
#include "views/elements.hpp"
#include "views/points/rasterizer.hpp"
#include "views/staging.hpp"

namespace tandem::engine {
namespace {

enum class DotPaint : std::uint32_t { uniform, colors, mapped, index };

/// dots.cl's DotRun.
struct DotRun {
  std::uint64_t first = 0;
  std::uint32_t length = 0;
  std::uint32_t position_start = 0;
  std::uint32_t paint_start = 0;
  std::uint32_t radius_start = 0;
  Rescale to_map;
  DotPaint paint = DotPaint::uniform;
  std::uint32_t color = 0;
};

// The chunk of `array` in which `run` starts, and where. It shortens the run to end within that chunk, since
// arrays of different types are cut in different places.
Arg chunk_for(const Array& array, DotRun& run, std::uint32_t& start) {
  if (!array) return nullptr;
  const ArrayPart& part =
      *std::prev(std::ranges::upper_bound(Internals::storage(array).parts, run.first, {}, &ArrayPart::first));
  start = static_cast<std::uint32_t>(run.first - part.first);
  run.length = static_cast<std::uint32_t>(std::min<std::size_t>(run.length, part.size - start));
  return part.data;
}

class DotsDrawing : public Drawing {
 public:
  explicit DotsDrawing(Points view)
      : view_(std::move(view)), mapped_(std::get_if<ColorBy>(&Internals::content(view_.color))) {}

  std::optional<Bounds> bounds(const ViewContext& context) override {
    return context.toolkit.bounds_of(view_.positions, view_.count);
  }

  std::optional<Layer> compute(const ViewContext& context) override {
    context.toolkit.limit_checks().check_count(context, "Points", view_.count, view_.positions.size());
    DotRun run;
    if (mapped_ != nullptr) {
      bar_ = color_scale(context, *mapped_, view_.count);
      run = {.to_map = Rescale(bar_.range), .paint = DotPaint::mapped};
    } else if (paint()) {
      run.paint = DotPaint::colors;
    } else {
      run.color = std::get<Color>(Internals::content(view_.color)).packed();
    }
    constexpr float eye_dome = 0.6f;
    const Rasterizer rasterizer(context, context.scene.projection, size(context));
    return rasterizer.picture([&](const Sweep& sweep) { launch(context, rasterizer, sweep, run); }, eye_dome);
  }

  void annotate(const ViewContext& /*context*/, Canvas& canvas) override { canvas.color_bar(bar_); }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    const Rasterizer rasterizer(context, context.scene.projection, size(context));
    const std::optional<RasterHit> hit = rasterizer.probe(
        pixel, [&](const Sweep& sweep) { launch(context, rasterizer, sweep, {.paint = DotPaint::index}); });
    if (!hit) return std::nullopt;
    Pick found{.index = hit->color, .position = fetch_element(context, view_.positions, hit->color)};
    if (mapped_ != nullptr) found.value = fetch_value(context, mapped_->values, hit->color);
    return found;
  }

 private:
  /// The array that colours the points, if one does.
  Array paint() const {
    if (mapped_ != nullptr) return mapped_->values;
    const auto* colors = std::get_if<Array>(&Internals::content(view_.color));
    return colors != nullptr ? *colors : Array();
  }

  PointSize size(const ViewContext& context) const {
    const float radius = view_.radius == 0.0f && view_.radii ? 1.0f : view_.radius;
    // One work item fills a whole disc, so those that pass close to the eye would stall a window.
    const bool is_limited = context.projection.perspective && !context.exact;
    return {.radius = context.scene.length_from_world(radius),
            .least = radius == 0.0f ? 1.2f * context.scale : 0.0f,
            .most = is_limited ? 128.0f * context.scale : 1e6f};
  }

  void launch(const ViewContext& context, const Rasterizer& rasterizer, const Sweep& sweep,
              DotRun run) const {
    const Kernel draw = rasterizer.kernel("dots.cl", "draw_dots",
                                          {{"POSITION_LAYOUT", layout_literal(layout_of(view_.positions))},
                                           {"PAINT_LAYOUT", layout_literal(layout_of(paint()))},
                                           {"RADIUS_LAYOUT", layout_literal(layout_of(view_.radii))},
                                           {"IS_PLACED", context.scene.is_world() ? "0" : "1"}});
    const Arg map = mapped_ != nullptr ? Arg(context.toolkit.colormaps().buffer(mapped_->map)) : Arg(nullptr);
    const Placement placement = context.scene.placement();
    const Array read_paint = run.paint == DotPaint::index ? Array() : paint();
    const std::size_t count = Internals::host_count(view_.count).value_or(view_.positions.size());
    for (; run.first < count; run.first += run.length) {
      run.length = static_cast<std::uint32_t>(std::min<std::size_t>(count - run.first, 1U << 30));
      const Arg positions = chunk_for(view_.positions, run, run.position_start);
      const Arg colors = chunk_for(read_paint, run, run.paint_start);
      const Arg radii = chunk_for(view_.radii, run, run.radius_start);
      draw.run(Range(run.length).padded_to_groups_of(256), sweep.view, sweep.colors, sweep.depths, run,
               positions, colors, radii, map, device_count_arg(view_.count), placement);
    }
  }

  Points view_;
  const ColorBy* mapped_;
  ColorBar bar_;
};

}  // namespace

std::shared_ptr<Drawing> make_dots_drawing(const Points& view) { return std::make_shared<DotsDrawing>(view); }

}  // namespace tandem::engine
