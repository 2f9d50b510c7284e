#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/common.hpp>

#include <tandem/io/detail/voxel_box.hpp>

#include "gpu/elements.hpp"
#include "gpu/launch_memo.hpp"
#include "gpu/toolkit.hpp"
#include "views/fields/vector_grid.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class GridArrowsView : public VectorGridView {
 public:
  explicit GridArrowsView(const GridArrows& view)
      : VectorGridView("GridArrows", view.data, view.color), view_(view) {}

  std::vector<Array> arrays() const override { return {view_.data.values}; }

  std::string description() const override {
    return fmt::format("GridArrows {} {} {}", describe_grid(), view_.stride, view_.scale.value_or(0));
  }

  // The arrows are gathered here, because a group of colours may survey them before any item of this view
  // runs.
  void add_items(const ViewContext& context, Items& items) override {
    const glm::ivec3 size = view_.data.size;
    const glm::ivec3 stride = strides();
    const glm::ivec3 counts = (size - 1) / stride + 1;
    const glm::ivec3 start = (size - 1 - (counts - 1) * stride) / 2;
    const std::size_t count = voxel_count(counts);
    const auto points = context.memory.shared_buffer<glm::vec4>(context.bridge, "arrow positions", count);
    const auto vectors = context.memory.shared_buffer<glm::vec4>(context.bridge, "arrow vectors", count);
    std::vector<KernelCall> calls;
    for (const ArrayPart& chunk : chunks()) {
      const auto output = [&](const Arg& buffer) {
        return chunks().size() == 1 ? overwrite(buffer) : buffer;
      };
      calls.push_back({"fields/vectors.cl",
                       "gather_arrows",
                       Range(count).padded_to_groups_of(64),
                       {shape(), chunk.data, chunk.first, glm::ivec4(start, 0), glm::ivec4(stride, 0),
                        glm::ivec4(counts, 0), output(points), output(vectors)}});
    }
    auto& fitted = context.memory.get<std::optional<float>>("fitted scale");
    if (context.memory.get<LaunchMemo>("arrows").run(context.toolkit, calls)) fitted.reset();
    if (!view_.scale && !fitted) fitted = fitting_scale(context, component(points, 3));

    Arrows arrows{.positions = points,
                  .vectors = vectors,
                  .scale = view_.scale ? *view_.scale : *fitted,
                  .thickness = view_.thickness};
    arrows.color = paint_for(points);
    draw_with(make_view_from(view_.data.origin, arrows), context, items);
  }

 private:
  glm::ivec3 strides() const {
    if (view_.stride != 0) return glm::ivec3(view_.stride);
    const glm::dvec3 lengths = glm::abs(sides());
    const glm::ivec3 size = view_.data.size;
    const bool is_flat = std::min({size.x, size.y, size.z}) == 1;
    const double gap = std::max({lengths.x, lengths.y, lengths.z}) / (is_flat ? 24 : 12);
    return glm::clamp(glm::round(gap / glm::abs(view_.data.spacing)), glm::dvec3(1), glm::dvec3(size));
  }

  /// The scale at which the longest arrow nearly reaches its nearest neighbour. It waits for the device.
  float fitting_scale(const ViewContext& context, const Array& speeds) const {
    const glm::dvec3 gaps = glm::abs(view_.data.spacing) * glm::dvec3(strides());
    const glm::dvec3 lengths = glm::abs(sides());
    double gap = std::max({lengths.x, lengths.y, lengths.z});
    for (int axis = 0; axis < 3; ++axis) {
      if (view_.data.size[axis] > strides()[axis]) gap = std::min(gap, gaps[axis]);
    }
    const std::optional<Bounds> found =
        context.toolkit.extremes(speeds, {}, ExtremesSearch::Of::values).finite;
    if (!found || found->max.x <= 0) return 1.0f;
    return static_cast<float>(std::min<double>(0.9 * gap / found->max.x, std::numeric_limits<float>::max()));
  }

  GridArrows view_;
};

}  // namespace

std::shared_ptr<View> make_view(const GridArrows& view) {
  check_size(view.stride, "GridArrows::stride");
  check_size(view.thickness, "GridArrows::thickness");
  check_finite(glm::dvec3(view.scale.value_or(0)), "GridArrows::scale");
  return std::make_shared<GridArrowsView>(view);
}

}  // namespace tandem::engine
