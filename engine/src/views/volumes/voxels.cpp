#include "views/volumes/voxels.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "views/volumes/grid_voxels.hpp"
#include "views/volumes/scan_store.hpp"

namespace tandem::engine {

std::vector<Arg> Brick::arguments(std::initializer_list<Arg> others) const {
  std::vector<Arg> all = {shape};
  all.insert(all.end(), data.begin(), data.end());
  all.insert(all.end(), others);
  return all;
}

Bounds Voxels::bounds() const {
  const glm::dmat4 matrix = to_world();
  const glm::dvec3 half = glm::dvec3(size()) / 2.0;
  const glm::dvec3 middle = matrix * glm::dvec4(half, 1);
  glm::dvec3 reach(0);
  for (int axis = 0; axis < 3; ++axis) reach += glm::abs(glm::dvec3(matrix[axis])) * half[axis];
  return {middle - reach, middle + reach};
}

glm::ivec3 Voxels::voxel_at(glm::vec3 position) const {
  const glm::dvec3 at = glm::inverse(to_world()) * glm::dvec4(position, 1);
  return glm::clamp(at, glm::dvec3(0), glm::dvec3(size() - 1));
}

std::shared_ptr<Voxels> voxels_of(const VoxelSource& source, std::string_view view) {
  if (const auto* scan = std::get_if<Scan>(&source)) return store_of(*scan).shared_from_this();
  return grid_voxels(std::get<Grid>(source), view);
}

Toolkit::Defines buffer_defines(const std::string& layout_literal) {
  return {{"FROM_IMAGE", "0"}, {"VOXEL_LAYOUT", layout_literal}};
}

Toolkit::Defines image_defines() { return {{"FROM_IMAGE", "1"}}; }

double full_texel(TexelFormat format) {
  return format == TexelFormat::r8 ? 255 : format == TexelFormat::r16 ? 65535 : 1;
}

std::size_t cell_count(const BrickShape& shape) {
  constexpr int cell = 8;  // voxels.cl's CELL.
  return voxel_count((glm::ivec3(shape.size) + cell - 1) / cell);
}

}  // namespace tandem::engine
