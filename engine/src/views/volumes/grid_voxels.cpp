#include "views/volumes/grid_voxels.hpp"

#include <fmt/core.h>

#include <cmath>

#include <tandem/io/detail/bricks.hpp>

#include "views/color_scale.hpp"
#include "views/elements.hpp"

namespace tandem::engine {
namespace {

// One level, with a brick for each chunk. Its cells are measured again in every frame.
class GridVoxels : public Voxels {
 public:
  explicit GridVoxels(Grid grid) : grid_(std::move(grid)) {
    const auto& image = grid_.values.image();
    level_.defines = image ? image_defines() : buffer_defines(layout_literal(layout_of(grid_.values)));
    if (image) {
      level_.bricks.push_back({.core = {{}, size()},
                               .shape = {.size = {size(), 0}, .own_end = size().z},
                               .data = {grid_.values.parts()[0].data}});
    } else {
      add_chunks();
    }
  }

  const std::string& name() const override { return grid_.values.name(); }
  glm::ivec3 size() const override { return grid_.size; }

  glm::dmat4 to_world() const override {
    const glm::dvec3 step = grid_.spacing;
    return {{step.x, 0, 0, 0}, {0, step.y, 0, 0}, {0, 0, step.z, 0}, {grid_.origin, 1}};
  }

  std::span<VoxelLevel> levels(const ViewContext& context) override {
    auto& kept = context.memory.get<std::vector<Buffer<glm::vec2>>>("cells");
    kept.resize(level_.bricks.size());
    for (std::size_t i = 0; i < kept.size(); ++i) {
      const std::size_t count = cell_count(level_.bricks[i].shape);
      if (!kept[i] || kept[i].size() != count)
        kept[i] = context.device.buffer<glm::vec2>(grid_.values.name() + " cells", count);
      level_.bricks[i].cells = kept[i];
    }
    return {&level_, 1};
  }

  ValueRange automatic_range(const ViewContext& context, Colormap map) const override {
    if (!grid_.values.image())
      return color_scale(context, {.values = grid_.values, .map = map}, voxel_count(size())).range;
    return color_scale(context, {.values = samples(context, {{}, size()}, spread()), .map = map}, {}).range;
  }

  std::shared_ptr<const Histogram> histogram(const ViewContext& context) const override {
    return std::make_shared<const Histogram>(samples(context, {{}, size()}, spread()).read());
  }

  std::optional<float> value_at(const ViewContext& context, glm::ivec3 voxel) const override {
    return samples(context, {voxel, voxel + 1}, glm::ivec3(1)).read().front();
  }

 private:
  void add_chunks() {
    const std::size_t slice = static_cast<std::size_t>(size().x) * size().y;
    std::vector<Array::Part> parts = grid_.values.parts();
    std::erase_if(parts, [&](const Array::Part& part) { return part.first >= voxel_count(size()); });
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const auto begin = static_cast<int>(parts[i].first / slice);
      const auto end = static_cast<int>(std::min<std::size_t>(begin + parts[i].size / slice, size().z));
      const int first = std::max(begin - BrickGrid::apron, 0);
      const int last = std::min(end + BrickGrid::apron, size().z);
      level_.bricks.push_back({.core = {{0, 0, begin}, {size().x, size().y, end}},
                               .corner = {0, 0, first},
                               .shape = {.size = {size().x, size().y, last - first, 0},
                                         .own_begin = begin - first,
                                         .own_end = end - first,
                                         .slices_before = static_cast<int>(parts[0].size / slice)},
                               .data = {i > 0 ? parts[i - 1].data : nullptr, parts[i].data,
                                        i + 1 < parts.size() ? parts[i + 1].data : nullptr}});
    }
  }

  // The stride that leaves at most 64 voxels each way.
  glm::ivec3 spread() const { return (size() + 63) / 64; }

  // Every `stride`th voxel of `box`.
  Buffer<float> samples(const ViewContext& context, const VoxelBox& box, glm::ivec3 stride) const {
    const glm::ivec3 counts = (box.size() + stride - 1) / stride;
    Buffer<float> found = context.device.buffer<float>("voxel samples", voxel_count(counts));
    for (const Brick& brick : level_.bricks) {
      if (brick.core.max.z <= box.min.z || brick.core.min.z >= box.max.z) continue;
      context.toolkit.kernel("voxels.cl", "gather_voxels", level_.defines)
          .launch(Range(found.size()).padded_to_groups_of(64),
                  brick.arguments({glm::ivec4(box.min - brick.corner, 0), glm::ivec4(stride, 0),
                                   glm::ivec4(counts, 0), found}));
    }
    return found;
  }

  Grid grid_;
  VoxelLevel level_;
};

}  // namespace

std::shared_ptr<Voxels> grid_voxels(const Grid& grid, std::string_view view) {
  const Array& values = grid.values;
  const auto refuse = [&](const std::string& problem) {
    return Error(ErrorCode::invalid_argument, values.name(),
                 fmt::format("{}::data, '{}', {}.", view, values.name(), problem));
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isnormal(grid.spacing[axis]) || !std::isfinite(grid.origin[axis])) {
      throw refuse("needs a finite origin, and a spacing that is not zero");
    }
  }
  Grid checked = grid;
  if (const auto& image = values.image()) {
    const TexelFormat format = image->format;
    if (image->extent.depth < 2 ||
        (format != TexelFormat::r8 && format != TexelFormat::r16 && format != TexelFormat::r32f)) {
      throw refuse("must be a 3D image of r8, r16 or r32f");
    }
    checked.size = {image->extent.width, image->extent.height, image->extent.depth};
    return std::make_shared<GridVoxels>(std::move(checked));
  }
  check_elements(values, fmt::format("{}::data", view), 1, 4);
  const glm::ivec3 size = grid.size;
  const auto slice = static_cast<std::size_t>(size.x) * size.y;
  if (size.x < 1 || size.y < 1 || size.z < 1 || values.size() / slice < static_cast<std::size_t>(size.z)) {
    throw refuse(fmt::format("has {} elements, which do not fill a Grid::size of {}x{}x{}", values.size(),
                             size.x, size.y, size.z));
  }
  if (const std::size_t chunk = values.parts()[0].size;
      values.parts().size() > 1 && (chunk % slice != 0 || chunk < 2 * slice)) {
    throw refuse(
        fmt::format("has chunks of {} elements. Give each two or more whole slices of {}", chunk, slice));
  }
  return std::make_shared<GridVoxels>(std::move(checked));
}

}  // namespace tandem::engine
