#include "views/points/dots.hpp"

#include <algorithm>

#include "gpu/elements.hpp"
#include "scene/limit_checks.hpp"
#include "util/internals.hpp"
#include "views/common/color_scale.hpp"
#include "views/common/parts.hpp"
#include "views/common/staging.hpp"
#include "views/points/rasterizer.hpp"

namespace tandem::engine {
namespace {

// Returns the chunk of `array` in which `run` starts, and sets `start` to its index there. The run is
// shortened to end within that chunk, because arrays of different types are divided at different places.
Arg chunk_for(const Array& array, DotRun& run, std::uint32_t& start) {
  if (!array) return nullptr;
  const ArrayPart& part =
      *std::prev(std::ranges::upper_bound(storage_of(array).parts, run.first, {}, &ArrayPart::first));
  start = static_cast<std::uint32_t>(run.first - part.first);
  run.length = static_cast<std::uint32_t>(std::min<std::size_t>(run.length, part.size - start));
  return part.data;
}

class DotsView : public View {
 public:
  explicit DotsView(Points view) : view_(std::move(view)), mapped_(mapping_of(view_.color)) {}

  std::vector<Array> arrays() const override {
    return {view_.positions, view_.radii, paint(), Internals::device_count(view_.count)};
  }

  std::string description() const override { return "Points as dots" + describe(view_.color); }

  std::optional<Bounds> bounds(const ViewContext& context) override {
    return context.toolkit.bounds_of(view_.positions, view_.count);
  }

  void add_items(const ViewContext& context, Items& items) override {
    items.kernel_drawn.push_back({[this, &context] { return draw(context); }});
    if (mapped_ != nullptr) add_color_bar(items, mapped_->label, bar_);
  }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    const Rasterizer rasterizer(context, size(context));
    const std::optional<RasterHit> hit = rasterizer.pick(
        pixel, [&](const Sweep& sweep) { launch(context, rasterizer, sweep, {.paint = PAINT_INDEX}); });
    if (!hit) return std::nullopt;
    Pick found{.index = hit->color, .position = fetch_element(context, view_.positions, hit->color)};
    if (mapped_ != nullptr) found.value = fetch_value(context, mapped_->values, hit->color);
    return found;
  }

 private:
  Layer draw(const ViewContext& context) {
    context.limit_checks.check_count(context, "Points", view_.count, view_.positions.size());
    DotRun run{};
    if (mapped_ != nullptr) {
      bar_ = color_scale(context, *mapped_, view_.count);
      run = {.to_map = make_rescale(bar_.range), .paint = PAINT_MAPPED};
    } else if (paint()) {
      run.paint = PAINT_COLORS;
    } else {
      run.color = std::get<Color>(Internals::content(view_.color)).packed();
    }
    constexpr float eye_dome = 0.6f;
    const Rasterizer rasterizer(context, size(context));
    return rasterizer.picture([&](const Sweep& sweep) { launch(context, rasterizer, sweep, run); }, eye_dome);
  }

  Array paint() const { return array_of(view_.color); }

  PointSize size(const ViewContext& context) const {
    const float radius = view_.radius == 0.0f && view_.radii ? 1.0f : view_.radius;
    // One work item fills a whole disc, so a point that passes close to the eye could stall a window.
    const bool is_limited = context.projection.perspective && !context.exact;
    return {.radius = context.scene.length_from_world(radius),
            .least = radius == 0.0f ? 1.2f * context.scale : 0.0f,
            .most = is_limited ? 128.0f * context.scale : 1e6f};
  }

  void launch(const ViewContext& context, const Rasterizer& rasterizer, const Sweep& sweep,
              DotRun run) const {
    const Kernel draw = rasterizer.kernel("points/dots.cl", "draw_dots",
                                          {{"POSITION_LAYOUT", layout_literal(layout_of(view_.positions))},
                                           {"PAINT_LAYOUT", layout_literal(layout_of(paint()))},
                                           {"RADIUS_LAYOUT", layout_literal(layout_of(view_.radii))},
                                           {"IS_PLACED", context.scene.is_world() ? "0" : "1"}});
    const Arg map = mapped_ != nullptr ? Arg(context.toolkit.colormaps().buffer(mapped_->map)) : Arg(nullptr);
    const Placement placement = context.scene.placement();
    const Array read_paint = run.paint == PAINT_INDEX ? Array() : paint();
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

std::shared_ptr<View> make_dots_view(const Points& view) { return std::make_shared<DotsView>(view); }

}  // namespace tandem::engine
