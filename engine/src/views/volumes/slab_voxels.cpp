#include <fmt/format.h>

#include <tandem/compute/detail/grid_access.hpp>

#include "util/internals.hpp"
#include "views/volumes/voxel_view.hpp"

namespace tandem::engine {
namespace {

glm::ivec3 voxels_along(const Extent& size) { return {size.width, size.height, size.depth}; }

// An array of a SlabGrid. Drawing one that exceeds the budget would bring all of it over the link, so only an
// exact picture does that. Any other shows the copy that was reduced while each slab was on the device.
class SlabVoxels : public Voxels {
 public:
  SlabVoxels(Grid grid, std::string_view view)
      : grid_(std::move(grid)), view_(view), exact_(grid_voxels(grid_, view)) {}

  const std::string& name() const override { return exact_->name(); }
  glm::ivec3 size() const override { return exact_->size(); }
  glm::dmat4 to_world() const override { return exact_->to_world(); }
  std::optional<GridPart> part() const override { return exact_->part(); }

  std::span<VoxelLevel> levels(const ViewContext& context, ValueRange shown, Scale scale) override {
    const std::span<VoxelLevel> levels = drawn(context).levels(context, shown, scale);
    if (reduced_) {
      levels.front().stride = glm::ivec3(static_cast<int>(stride_));
      context.unrefined = true;
    }
    return levels;
  }

  ValueSurvey survey(const ViewContext& context, Scale scale, bool needs_span) override {
    return drawn(context).survey(context, scale, needs_span);
  }

  std::shared_ptr<const Histogram> histogram(const ViewContext& context) const override {
    return drawn(context).histogram(context);
  }

  std::optional<double> value_at(const ViewContext& context, glm::ivec3 voxel) const override {
    return exact_->value_at(context, voxel);
  }

 private:
  Voxels& drawn(const ViewContext& context) const {
    const std::optional<detail::ReducedGrid> copy =
        context.exact ? std::nullopt : detail::GridAccess::reduced(*storage_of(grid_.values).grid);
    if (!copy) {
      reduced_ = nullptr;
      return *exact_;
    }
    if (!reduced_ || stride_ != copy->stride) {
      stride_ = copy->stride;
      reduced_ = grid_voxels(
          {.values = Internals::in_place_of(grid_.values, copy->cells.untyped(), copy->size.count()),
           .size = voxels_along(copy->size)},
          view_);
    }
    return *reduced_;
  }

  Grid grid_;
  std::string view_;
  std::shared_ptr<Voxels> exact_;
  mutable std::shared_ptr<Voxels> reduced_;
  mutable std::size_t stride_ = 1;
};

}  // namespace

std::shared_ptr<Voxels> slab_voxels(Grid grid, std::string_view view) {
  const glm::ivec3 size = voxels_along(storage_of(grid.values).grid->extent());
  require_sense(size.z > 1, fmt::format("{}::data", view),
                "have more than one layer. Draw a 2D SlabGrid as a Field");
  if (grid.size == glm::ivec3(0)) grid.size = size;
  require_sense(grid.size == size, fmt::format("{}::data.size", view),
                "be that of its SlabGrid, or be left out");
  return std::make_shared<SlabVoxels>(std::move(grid), view);
}

}  // namespace tandem::engine
