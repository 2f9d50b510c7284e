#include "views/volumes/voxels.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "util/internals.hpp"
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

std::size_t Voxels::index_of(glm::ivec3 voxel) const {
  return (static_cast<std::size_t>(voxel.z) * size().y + voxel.y) * size().x + voxel.x;
}

std::shared_ptr<Voxels> voxels_of(const VoxelSource& source, std::string_view view) {
  if (const auto* scan = std::get_if<Scan>(&source)) return Internals::store(*scan).shared_from_this();
  const Grid& grid = std::get<Grid>(source);
  return storage_of(grid.values).grid ? slab_voxels(grid, view) : grid_voxels(grid, view);
}

namespace {

// The least and the greatest magnitude that a scale which is not linear tells from zero.
ValueRange magnitudes(ValueRange shown, Scale scale) {
  if (scale.kind == Scale::Kind::log) return shown;
  return {scale.threshold, std::max({scale.threshold, -shown.min, shown.max})};
}

}  // namespace

bool resolves(const TexelCoding& coding, ValueRange shown, Scale scale) {
  if (scale.kind != Scale::Kind::linear) {
    const auto [least, greatest] = magnitudes(shown, scale);
    return coding.offset == 0 && least / coding.scale > 1e-25 && greatest / coding.scale < 1e25 &&
           greatest / least < 1e30;
  }
  const double width = shown.max - shown.min;
  // A float has 24 bits, and a table takes 11 of them.
  return std::abs(shown.min - coding.offset) <= 1024 * width && width / coding.scale > 1e-20 &&
         width / coding.scale < 1e20;
}

TexelCoding float_coding_for(ValueRange shown, Scale scale) {
  const TexelCoding plain{ScalarType::float32};
  if (resolves(plain, shown, scale)) return plain;
  if (scale.kind == Scale::Kind::linear) return {ScalarType::float32, shown.max - shown.min, shown.min};
  const auto [least, greatest] = magnitudes(shown, scale);
  return {ScalarType::float32, std::sqrt(least) * std::sqrt(greatest), 0};
}

Toolkit::Defines buffer_defines(const ElementLayout& layout) {
  const bool has_nan = layout.format == FORMAT_F32 || layout.format == FORMAT_F64;
  return {{"FROM_IMAGE", "0"}, {"HAS_NAN", has_nan ? "1" : "0"}, {"VOXEL_LAYOUT", layout_literal(layout)}};
}

Toolkit::Defines image_defines(TexelFormat format) {
  return {{"FROM_IMAGE", "1"}, {"HAS_NAN", format == TexelFormat::r32f ? "1" : "0"}};
}

double full_texel(TexelFormat format) {
  return format == TexelFormat::r8 ? 255 : format == TexelFormat::r16 ? 65535 : 1;
}

std::size_t cell_count(const BrickShape& shape) {
  constexpr int cell = CELL;
  return voxel_count((glm::ivec3(shape.size) + cell - 1) / cell);
}

}  // namespace tandem::engine
