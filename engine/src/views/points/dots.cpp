#include "views/points/dots.hpp"

#include <CL/cl.h>

#include <algorithm>
#include <cmath>

#include "gpu/watchdog.hpp"
#include "util/internals.hpp"
#include "views/common/parts.hpp"
#include "views/common/staging.hpp"
#include "views/points/point_arrays.hpp"
#include "views/points/rasterizer.hpp"

namespace tandem::engine {
namespace {

class DotsView : public View {
 public:
  explicit DotsView(Points view) : arrays_(std::move(view)) {}

  std::vector<Array> arrays() const override {
    return {view().positions, view().radii, array_of(view().color), Internals::device_count(view().count)};
  }

  std::string description() const override { return "Points as dots" + describe(view().color); }

  std::optional<Bounds> bounds(const ViewContext& context) override {
    return context.toolkit.bounds_of(view().positions, view().count);
  }

  void add_items(const ViewContext& context, Items& items) override {
    items.kernel_drawn.push_back({[this, &context] { return draw(context); }});
    arrays_.add_bar(context, items);
  }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    const Rasterizer rasterizer(context, size(context));
    const std::optional<RasterHit> hit = rasterizer.pick(
        pixel, [&](const Sweep& sweep) { launch(context, sweep, PointArrays::Colors::unread); });
    if (!hit) return std::nullopt;
    Pick found{.index = hit->color, .position = fetch_element(context, view().positions, hit->color)};
    if (const ColorBy* mapped = mapping_of(view().color))
      found.value = fetch_value(context, mapped->values, hit->color);
    return found;
  }

 private:
  const Points& view() const { return arrays_.view(); }

  Layer draw(const ViewContext& context) {
    arrays_.prepare(context);
    constexpr float eye_dome = 0.6f;
    return Rasterizer(context, size(context))
        .picture([&](const Sweep& sweep) { launch(context, sweep, PointArrays::Colors::read); }, eye_dome);
  }

  PointSize size(const ViewContext& context) const {
    const float radius = arrays_.radius();
    // One work item fills a whole disc, so a point that passes close to the eye could stall a window.
    const bool is_limited = context.projection.perspective && !context.exact;
    return {.radius = context.scene.length_from_world(radius),
            .least = radius == 0.0f ? 1.2f * context.scale : 0.0f,
            .most = is_limited ? 128.0f * context.scale : 1e6f};
  }

  /// How the drawing is divided, so that it stays within the time that a watchdog allows.
  struct Division {
    std::size_t dots_a_launch = PointArrays::longest_run;
    std::size_t items_a_dot = 1;
  };

  // A launch is sized as if all its dots were like the largest at the camera's target. In perspective, any
  // one of them may be as near as to fill the viewport.
  Division divide(const ViewContext& context, const RasterView& raster) const {
    const auto pixels_of = [&](double radius) {
      const double side = 1 + 2 * std::clamp<double>(radius, raster.least_radius, raster.most_radius);
      return std::min<double>(side, raster.size.x) * std::min<double>(side, raster.size.y);
    };
    double radius = raster.radius / (context.projection.perspective ? context.scene.target_depth : 1.0f);
    if (view().radii) {
      const Extremes radii = context.toolkit.extremes(view().radii, view().count, ExtremesSearch::Of::values);
      radius *= radii.finite ? radii.finite->max.x : 0.0;
    }
    constexpr double most_pixels_an_item = 1e6;
    const double items = std::ceil(pixels_of(context.projection.perspective ? raster.most_radius : radius) /
                                   most_pixels_an_item);
    // One large radius among many small ones must not lead to thousands of launches.
    constexpr double most_launches = 256;
    const double dots = std::max(most_visits_a_launch(context.device) / (pixels_of(radius) + items),
                                 static_cast<double>(view().positions.size()) / most_launches);
    return {static_cast<std::size_t>(std::clamp<double>(dots, 1, PointArrays::longest_run)),
            static_cast<std::size_t>(items)};
  }

  void launch(const ViewContext& context, const Sweep& sweep, PointArrays::Colors colors) const {
    const Kernel draw = arrays_.kernel(context, "points/dots.cl", "draw_dots");
    const Division division = has_gpu_watchdog() ? divide(context, sweep.view) : Division();
    for (const PointRun& run : arrays_.runs(context, colors, division.dots_a_launch)) {
      draw.launch(Range(run.length(), division.items_a_dot).padded_to_groups_of(256, 1),
                  run.between({sweep.view, sweep.colors, sweep.depths}, {}));
      if (has_gpu_watchdog()) clFlush(context.device.queue());
    }
  }

  PointArrays arrays_;
};

}  // namespace

std::shared_ptr<View> make_dots_view(const Points& view) { return std::make_shared<DotsView>(view); }

}  // namespace tandem::engine
