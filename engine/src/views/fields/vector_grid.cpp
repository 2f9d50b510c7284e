#include "views/fields/vector_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>

#include <tandem/core/detail/make_error.hpp>

#include "gpu/elements.hpp"
#include "views/common/parts.hpp"
#include "views/volumes/voxels.hpp"

namespace tandem::engine {

VectorGridView::VectorGridView(const std::string& view, const Grid& grid, const Paint& paint)
    : grid_(grid), paint_(paint) {
  check_elements(grid.values, view + "::data", 2, 4);
  check_grid(grid, view);
  if (grid.part) {
    throw make_error(
        ErrorCode::invalid_argument, grid.values.name(),
        "{}::data, '{}', cannot have a `part`. Give it the origin of its own first voxel instead.", view,
        grid.values.name());
  }
  if (array_of(paint)) {
    throw make_error(
        ErrorCode::invalid_argument, array_of(paint).name(),
        "'{}' cannot be {}::color. Give one Color, or a ColorBy without `values`, which maps the speed.",
        array_of(paint).name(), view);
  }
  if (const ColorBy* mapped = mapping_of(paint)) check_mapping(*mapped, view);

  chunks_ = storage_of(grid.values).parts;
  std::erase_if(chunks_, [&](const ArrayPart& part) { return part.first >= voxel_count(grid.size); });
  const glm::dvec3 edges = glm::abs(grid.spacing);
  const double unit = std::max({edges.x, edges.y, grid.size.z > 1 ? edges.z : 0.0});
  shape_ = {.size = {grid.size, 0},
            .spacing = {grid.spacing.x / unit, grid.spacing.y / unit,
                        grid.size.z > 1 ? grid.spacing.z / unit : 1, unit},
            .layout = layout_of(grid.values),
            .chunk_size = chunks_.front().size};
}

glm::dvec3 VectorGridView::sides() const {
  return grid_.spacing * glm::dvec3(grid_.size.x, grid_.size.y, grid_.size.z > 1 ? grid_.size.z : 0);
}

std::optional<Bounds> VectorGridView::bounds(const ViewContext& /*context*/) {
  return Bounds{grid_.origin + glm::min(sides(), 0.0), grid_.origin + glm::max(sides(), 0.0)};
}

Paint VectorGridView::paint_for(const Array& points) const {
  if (mapping_of(paint_) == nullptr) return paint_;
  ColorBy by_speed = *mapping_of(paint_);
  by_speed.values = component(points, 3);
  return by_speed;
}

std::string VectorGridView::describe_grid() const {
  return fmt::format("{} {} {} {}", describe(paint_), grid_.origin.x, grid_.origin.y, grid_.origin.z);
}

void VectorGridView::draw_with(std::shared_ptr<View> view, const ViewContext& context, Items& items) {
  drawn_ = std::move(view);
  drawn_->add_items(context, items);
}

}  // namespace tandem::engine
