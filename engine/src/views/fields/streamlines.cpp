#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/geometric.hpp>

#include <tandem/core/detail/make_error.hpp>

#include "gpu/elements.hpp"
#include "gpu/launch_memo.hpp"
#include "gpu/toolkit.hpp"
#include "views/fields/vector_grid.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class StreamlinesView : public VectorGridView {
 public:
  explicit StreamlinesView(const Streamlines& view)
      : VectorGridView("Streamlines", view.data, view.color), view_(view) {
    const glm::ivec3 size = view.data.size;
    // A step reads the voxels next to its own, which must lie in the chunks next to its own.
    const std::size_t layer = static_cast<std::size_t>(size.x) * (size.z > 1 ? size.y : 1);
    if (chunks().size() > 1 && shape().chunk_size < 2 * layer) {
      throw make_error(ErrorCode::invalid_argument, view.data.values.name(),
                       "Streamlines::data, '{}', has chunks of {} elements. Give each two or more {} of {}.",
                       view.data.values.name(), shape().chunk_size, size.z > 1 ? "slices" : "rows", layer);
    }

    // A segment is about a voxel long, but short enough that a line through few voxels still looks smooth.
    const double length = view.length.value_or(glm::length(sides())) / shape().spacing.w;
    const double segments = std::clamp(std::ceil(length), 256.0, 2048.0);
    const std::uint32_t ways = view.direction == FlowDirection::both ? 2 : 1;
    const std::size_t seeds = view.seeds ? view.seeds.size() : view.seed_count;
    if (static_cast<double>(seeds) * ways * (segments + 1) > std::numeric_limits<int>::max()) {
      throw make_error(ErrorCode::too_large, "Streamlines",
                       "Streamlines from {} seeds have more points than GL draws at once. Give fewer seeds.",
                       seeds);
    }
    tracing_ = {.count = static_cast<std::uint32_t>(seeds * ways),
                .segments = static_cast<std::uint32_t>(segments),
                .segment_length = static_cast<float>(length / segments),
                .ways = ways,
                .first_way = view.direction == FlowDirection::backward ? -1.0f : 1.0f};
  }

  std::vector<Array> arrays() const override { return {view_.data.values, view_.seeds}; }

  std::string description() const override {
    return fmt::format("Streamlines {} {} {} {} {}", describe_grid(), tracing_.count, tracing_.segment_length,
                       tracing_.first_way, view_.width);
  }

  // The lines are traced here, because a group of colours may survey them before any item of this view runs.
  void add_items(const ViewContext& context, Items& items) override {
    if (tracing_.count == 0) return;
    const std::size_t strip_length = tracing_.segments + 1;
    const auto points =
        context.memory.shared_buffer<glm::vec4>(context.bridge, "streamlines", tracing_.count * strip_length);
    std::vector<Arg> uses{shape(), tracing_, to_places(), layout_of(view_.seeds), points};
    for (const Array& array : arrays()) {
      for (const ArrayPart& part : storage_of(array).parts) uses.insert(uses.end(), {part.data, part.size});
    }
    context.memory.get<LaunchMemo>("streamlines").run(context.toolkit, uses, [&] { trace(context, points); });

    Lines lines{.positions = points, .strip_length = strip_length, .width = view_.width};
    lines.color = paint_for(points);
    draw_with(make_view_from(view_.data.origin, lines), context, items);
  }

 private:
  static Kernel kernel(const ViewContext& context, std::string_view name) {
    return context.toolkit.kernel("fields/streamlines.cl", name);
  }

  Placement to_places() const {
    Placement placement{};
    for (int axis = 0; axis < 3; ++axis)
      placement.axis[axis] = make_rescale(view_.data.origin[axis], view_.data.spacing[axis]);
    return placement;
  }

  void start(const ViewContext& context, const Buffer<Tracer>& tracers, const Arg& waiting) const {
    if (!view_.seeds)
      kernel(context, "start_evenly")
          .run(Range(view_.seed_count).padded_to_groups_of(64), shape(), tracing_, tracers, waiting);
    for (const ArrayPart& part : storage_of(view_.seeds).parts) {
      kernel(context, "start_at_seeds")
          .run(Range(part.size).padded_to_groups_of(64), shape(), tracing_, part.data, layout_of(view_.seeds),
               part.size, part.first, to_places(), tracers, waiting);
    }
  }

  void trace(const ViewContext& context, const SharedBuffer<glm::vec4>& points) const {
    auto& tracers = context.memory.get<Buffer<Tracer>>();
    if (!tracers || tracers.size() != tracing_.count)
      tracers = context.device.buffer<Tracer>("streamline tracers", tracing_.count);
    // No segment is drawn to a point that stays NaN.
    points.fill(glm::vec4(std::numeric_limits<float>::quiet_NaN()));
    const std::vector<ArrayPart>& all = chunks();
    const auto advance = [&](std::size_t chunk, const Arg& waiting) {
      kernel(context, "trace_lines")
          .run(Range(tracing_.count).padded_to_groups_of(32), shape(), tracing_, chunk,
               chunk > 0 ? all[chunk - 1].data : nullptr, all[chunk].data,
               chunk + 1 < all.size() ? all[chunk + 1].data : nullptr, tracers, waiting, points);
    };
    if (all.size() == 1) {
      start(context, tracers, nullptr);
      advance(0, nullptr);
      return;
    }

    // Sweep up and down the chunks, so that lines cross many in one sweep and neighbours are still on the
    // device.
    const Buffer<std::uint32_t> waiting =
        context.device.buffer<std::uint32_t>("waiting streamlines", all.size());
    start(context, tracers, waiting);
    std::vector<std::uint32_t> is_waiting = waiting.read();
    for (bool rises = true; std::ranges::count(is_waiting, 1U) > 0; rises = !rises) {
      for (std::size_t i = 0; i < all.size(); ++i) {
        const std::size_t chunk = rises ? i : all.size() - 1 - i;
        if (is_waiting[chunk] == 0) continue;
        waiting.fill(0, {chunk, 1});
        advance(chunk, waiting);
        is_waiting = waiting.read();
      }
    }
  }

  Streamlines view_;
  Tracing tracing_{};
};

}  // namespace

std::shared_ptr<View> make_view(const Streamlines& view) {
  check_companion(view.seeds, "Streamlines::seeds", 2, 4, 0);
  check_size(view.length.value_or(0), "Streamlines::length");
  check_size(view.width, "Streamlines::width");
  return std::make_shared<StreamlinesView>(view);
}

}  // namespace tandem::engine
