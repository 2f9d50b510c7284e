#include "views/points/point_arrays.hpp"

#include <algorithm>

#include "gpu/elements.hpp"
#include "gpu/value_colors.hpp"
#include "scene/limit_checks.hpp"
#include "util/internals.hpp"
#include "views/common/color_scale.hpp"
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

}  // namespace

std::vector<Arg> PointRun::between(std::initializer_list<Arg> before,
                                   std::initializer_list<Arg> after) const {
  std::vector<Arg> all(before);
  all.insert(all.end(), arguments_.begin(), arguments_.end());
  all.insert(all.end(), after);
  return all;
}

void PointArrays::prepare(const ViewContext& context) {
  context.limit_checks.check_count(context, "Points", view_.count, view_.positions.size());
  if (const ColorBy* mapped = mapping_of(view_.color)) bar_ = color_scale(context, *mapped, view_.count);
}

void PointArrays::add_bar(const ViewContext& context, Items& items) const {
  if (const ColorBy* mapped = mapping_of(view_.color))
    add_color_scale(context, items, *mapped, view_.count, bar_);
}

Kernel PointArrays::kernel(const ViewContext& context, std::string_view file, std::string_view name) const {
  return context.toolkit.kernel(file, name,
                                {{"POSITION_LAYOUT", layout_literal(layout_of(view_.positions))},
                                 {"PAINT_LAYOUT", layout_literal(layout_of(array_of(view_.color)))},
                                 {"RADIUS_LAYOUT", layout_literal(layout_of(view_.radii))},
                                 {"IS_PLACED", context.scene.is_world() ? "0" : "1"},
                                 {"WIDE_ATOMICS", has_wide_atomics(context.device) ? "1" : "0"}});
}

std::vector<PointRun> PointArrays::runs(const ViewContext& context, Colors colors,
                                        std::size_t longest) const {
  const Array paint = array_of(view_.color);
  DotRun run{};
  Arg map = nullptr;
  if (colors == Colors::unread) {
    run.paint = PAINT_INDEX;
  } else if (const ColorBy* mapped = mapping_of(view_.color)) {
    run = {.colors = make_value_colors(*mapped, bar_.range), .paint = PAINT_MAPPED};
    map = context.toolkit.colormaps().buffer(*mapped);
  } else if (paint) {
    run.paint = PAINT_COLORS;
  } else {
    run.color = std::get<Color>(Internals::content(view_.color)).packed();
  }

  const Placement placement = context.scene.placement();
  const std::size_t count = Internals::host_count(view_.count).value_or(view_.positions.size());
  std::vector<PointRun> all;
  for (; run.first < count; run.first += run.length) {
    run.length = static_cast<std::uint32_t>(std::min(count - run.first, longest));
    const Arg positions = chunk_for(view_.positions, run, run.position_start);
    const Arg painted = chunk_for(paint, run, run.paint_start);
    const Arg radii = chunk_for(view_.radii, run, run.radius_start);
    all.emplace_back(run.length,
                     std::vector<Arg>{run, positions, colors == Colors::read ? painted : Arg(nullptr), radii,
                                      map, device_count_arg(view_.count), placement});
  }
  return all;
}

}  // namespace tandem::engine
