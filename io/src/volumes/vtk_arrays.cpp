#include <tandem/io/detail/vtk_arrays.hpp>

#include <cmath>

namespace tandem::io {

void VtkGrid::set_direction_rows(std::span<const double> rows) {
  for (int i = 0; i < 9; ++i) directions[i % 3][i / 3] = rows[i];
}

VolumeInfo VtkGrid::info_of(const std::filesystem::path& path, bool of_cells) const {
  VolumeInfo info{.name = path.string(), .origin = origin};
  std::array<std::int64_t, 3> lengths = points;
  glm::dmat3 steps = directions;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::isnormal(spacing[axis])) steps[axis] *= spacing[axis];
    info.spacing[axis] = spacing_or_one(spacing[axis]);
    if (!of_cells || lengths[axis] < 2) continue;
    --lengths[axis];
    info.origin += steps[axis] / 2.0;
  }
  info.size = checked_size(path, lengths);
  set_directions(info, steps);
  return info;
}

}  // namespace tandem::io
