#include "scan/voxel_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <variant>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tandem/io/points.hpp>

namespace tandem::viewer {
namespace {

char anatomical_letter(int axis, double sign) { return (sign < 0 ? "LPI" : "RAS")[axis]; }

}  // namespace

VoxelSpace::VoxelSpace(const VoxelSource& data) {
  const auto* const scan = std::get_if<Scan>(&data);
  if (scan == nullptr) {
    size = std::get<Grid>(data).size;
    return;
  }
  const VolumeInfo& info = scan->info();
  size = info.size;
  is_anatomical = info.is_anatomical;
  rows_run_down = info.rows_run_down && !is_anatomical;
  unit = info.length_unit;
  file_origin_ = info.origin;
  origin_ = scan->to_world(info.origin);
  // A scan is scaled by a power of ten, if at all. A length as great as its distance from zero survives
  // rounding.
  const double far = std::max(glm::length(info.origin), info.spacing.x);
  per_world_unit =
      std::pow(10.0, std::round(std::log10(far / (scan->to_world(info.origin + far).x - origin_.x))));
  for (int axis = 0; axis < 3; ++axis)
    steps_[axis] = info.directions[axis] * (info.spacing[axis] / per_world_unit);
  inverse_ = glm::inverse(steps_);
  const double finest = std::min({info.spacing.x, info.spacing.y, info.spacing.z});
  decimals_ = static_cast<int>(std::clamp(1 - std::floor(std::log10(finest)), 0.0, 20.0));
}

glm::ivec3 VoxelSpace::voxel_at(glm::dvec3 position) const {
  return glm::clamp(glm::floor(from_world(position) + 0.5), glm::dvec3(-1), glm::dvec3(size));
}

std::array<glm::dvec3, 8> VoxelSpace::corners() const {
  std::array<glm::dvec3, 8> all{};
  for (int i = 0; i < 8; ++i) all.at(i) = at_shares(glm::ivec3(i % 2, i / 2 % 2, i / 4));
  return all;
}

Bounds VoxelSpace::bounds() const {
  PointBounds box;
  for (const glm::dvec3 corner : corners()) box.include(corner);
  return {box.min, box.max};
}

glm::dvec3 VoxelSpace::normal(int axis) const { return glm::normalize(glm::transpose(inverse_)[axis]); }

glm::ivec3 VoxelSpace::facing_axes() const {
  glm::ivec3 best(0, 1, 2);
  double best_fit = 0;
  std::array order{0, 1, 2};
  do {
    const double fit =
        std::abs(normal(order[0]).x) + std::abs(normal(order[1]).y) + std::abs(normal(order[2]).z);
    if (fit > best_fit) best = {order[0], order[1], order[2]};
    best_fit = std::max(best_fit, fit);
  } while (std::ranges::next_permutation(order).found);
  return best;
}

std::string VoxelSpace::direction_text(glm::dvec3 direction) const {
  constexpr double least_named = 0.35;  // About 20 degrees.
  std::array axes{0, 1, 2};
  std::ranges::stable_sort(axes, {}, [&](int axis) { return -std::abs(direction[axis]); });
  std::string text;
  for (const int axis : {axes[0], axes[1]}) {
    if (std::abs(direction[axis]) < least_named) break;
    text += is_anatomical ? std::string(1, anatomical_letter(axis, direction[axis]))
                          : fmt::format("{}{}", direction[axis] < 0 ? "−" : "+", "xyz"[axis]);
  }
  return text;
}

std::string VoxelSpace::bare_coordinate(glm::dvec3 voxel, int axis) const {
  const double value = (file_origin_ + steps_ * voxel * per_world_unit)[axis];
  return fmt::format("{} {:.{}f}", is_anatomical ? anatomical_letter(axis, value) : "xyz"[axis],
                     is_anatomical ? std::abs(value) : value, decimals_);
}

std::string VoxelSpace::coordinate_text(glm::dvec3 voxel, int axis) const {
  return bare_coordinate(voxel, axis) + (unit.empty() ? "" : " " + unit);
}

std::string VoxelSpace::position_text(glm::dvec3 voxel) const {
  return fmt::format("{}, {}, {}", bare_coordinate(voxel, 0), bare_coordinate(voxel, 1),
                     coordinate_text(voxel, 2));
}

}  // namespace tandem::viewer
