#include "arrays/stretched_volume.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include <tandem/io/detail/voxel_box.hpp>

namespace tandem::formats {
namespace {

class StretchedVolume final : public VolumeSource {
 public:
  StretchedVolume(VolumeInfo info, io::SharedVolume stored, std::array<LayerMap, 3> maps)
      : VolumeSource(std::move(info), stored->identity()),
        stored_(std::move(stored)),
        maps_(std::move(maps)) {}

 private:
  glm::ivec3 layers_of(glm::ivec3 voxel) const {
    return {maps_[0][voxel.x], maps_[1][voxel.y], maps_[2][voxel.z]};
  }

  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    if (voxels.empty()) return;
    const VoxelBox& box = region.box;
    VoxelRegion within = region;
    within.box = {layers_of(box.min), layers_of(box.max - 1) + 1};
    const glm::u64vec3 extent(within.box.size());
    const std::size_t voxel_size = size_of(info().type);
    std::vector<std::byte> own(voxel_count(within.box.size()) * voxel_size);
    stored_->read(within, own);
    std::byte* to = voxels.data();
    for (int z = box.min.z; z < box.max.z; ++z) {
      for (int y = box.min.y; y < box.max.y; ++y) {
        for (int x = box.min.x; x < box.max.x; ++x, to += voxel_size) {
          const glm::u64vec3 at(layers_of({x, y, z}) - within.box.min);
          std::memcpy(to, &own[((at.z * extent.y + at.y) * extent.x + at.x) * voxel_size], voxel_size);
        }
      }
    }
  }

  io::SharedVolume stored_;
  std::array<LayerMap, 3> maps_;
};

}  // namespace

std::optional<LayerMap> even_layers(std::span<const double> coordinates, double most) {
  const double length = coordinates.back() - coordinates.front();
  const auto share_of = [&](std::size_t layer) {
    return (coordinates[layer] - coordinates.front()) / length;
  };
  double closest = 1;
  for (std::size_t layer = 1; layer < coordinates.size(); ++layer) {
    const double gap = share_of(layer) - share_of(layer - 1);
    if (std::isnan(gap) || gap <= 0) return std::nullopt;
    closest = std::min(closest, gap);
  }
  // Coordinates that are floats must not cost one more plane by their rounding.
  const double steps = std::ceil((1 - 1e-5) / closest);
  if (steps + 1 > most) return std::nullopt;
  LayerMap map(static_cast<std::size_t>(steps) + 1);
  std::size_t layer = 0;
  for (std::size_t plane = 0; plane < map.size(); ++plane) {
    const double at = static_cast<double>(plane) / steps;
    while (layer + 1 < coordinates.size() && share_of(layer + 1) - at < at - share_of(layer)) ++layer;
    map[plane] = static_cast<int>(layer);
  }
  return map;
}

io::SharedVolume stretched_volume(io::SharedVolume stored, std::array<LayerMap, 3> maps) {
  if (maps == std::array<LayerMap, 3>{}) return stored;
  VolumeInfo info = stored->info();
  for (int axis = 0; axis < 3; ++axis) {
    LayerMap& map = maps[axis];
    if (map.empty()) {
      map.resize(info.size[axis]);
      std::iota(map.begin(), map.end(), 0);
      continue;
    }
    info.spacing[axis] *= (info.size[axis] - 1) / static_cast<double>(map.size() - 1);
    info.size[axis] = static_cast<int>(map.size());
  }
  return std::make_shared<StretchedVolume>(std::move(info), std::move(stored), std::move(maps));
}

}  // namespace tandem::formats
