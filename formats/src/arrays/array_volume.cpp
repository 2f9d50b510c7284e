#include "arrays/array_volume.hpp"

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>

namespace tandem::formats {
namespace {

std::uint64_t length_along(AxisRole role, const Extents& shape, const std::vector<AxisRole>& roles) {
  std::uint64_t length = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (roles[axis] == role) length = io::saturating_product(length, shape[axis]);
  }
  return length;
}

// Returns a number that can mark the voxels outside the valid range as missing, if a voxel can lie there.
std::optional<double> mark_for_invalid(const VolumeInfo& info, const ArrayVolumeLayout& layout) {
  return io::with_scalar(info.type, [&]<class T>(T) -> std::optional<double> {
    if constexpr (std::is_integral_v<T>) {
      for (const T extreme : {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()}) {
        const auto mark = static_cast<double>(extreme);
        if (mark < layout.least_valid || mark > layout.greatest_valid) return mark;
      }
    } else if (std::isfinite(layout.least_valid) || std::isfinite(layout.greatest_valid)) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    return std::nullopt;
  });
}

template <class T>
void mark_invalid(std::span<std::byte> voxels, double least, double greatest) {
  T mark{};
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    mark = static_cast<double>(Limits::min()) < least ? Limits::min() : Limits::max();
  } else {
    // With all its bits set, a float of any size is NaN.
    std::memset(&mark, 0xFF, sizeof mark);
  }
  for (std::size_t at = 0; at < voxels.size(); at += sizeof(T)) {
    const auto value = static_cast<double>(io::load<T>(&voxels[at]));
    if (value < least || value > greatest) std::memcpy(&voxels[at], &mark, sizeof mark);
  }
}

class ArrayVolume final : public VolumeSource {
 public:
  ArrayVolume(VolumeInfo info, VolumeIdentity identity, ArrayVolumeLayout layout, bool marks_invalid)
      : VolumeSource(std::move(info), std::move(identity)),
        layout_(std::move(layout)),
        marks_invalid_(marks_invalid) {}

 private:
  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    if (voxels.empty()) return;
    const StoredArray& array = *layout_.levels[region.level];
    const std::size_t rank = array.shape().size();
    const glm::u64vec3 size(region.box.size());
    const glm::u64vec3 voxel_strides = glm::u64vec3(1, size.x, size.x * size.y) * array.element_size();
    ArrayBox box{Extents(rank), Extents(rank, 1), region.cache_directory};
    Extents strides(rank);
    VolumeSelection rest = region.selection;
    for (std::size_t axis = rank; axis-- > 0;) {
      if (const AxisRole role = layout_.roles[axis]; role <= AxisRole::z) {
        const int index = static_cast<int>(role);
        box.start[axis] = region.box.min[index];
        box.count[axis] = size[index];
        strides[axis] = voxel_strides[index];
      } else {
        std::size_t& index = role == AxisRole::channel ? rest.channel : rest.time;
        box.start[axis] = index % array.shape()[axis];
        index /= array.shape()[axis];
      }
    }
    array.read(box, voxels.data(), strides);
    io::to_native_order(voxels, info().type, layout_.order);
    if (!marks_invalid_) return;
    io::with_scalar(info().type, [&]<class T>(T) {
      mark_invalid<T>(voxels, layout_.least_valid, layout_.greatest_valid);
    });
  }

  ArrayVolumeLayout layout_;
  bool marks_invalid_;
};

}  // namespace

void set_extents(VolumeInfo& info, const ArrayVolumeLayout& layout) {
  const auto size_of_level = [&](const SharedArray& level) {
    std::array<std::int64_t, 3> lengths{};
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint64_t length = length_along(static_cast<AxisRole>(axis), level->shape(), layout.roles);
      lengths[axis] = static_cast<std::int64_t>(std::min<std::uint64_t>(length, INT64_MAX));
    }
    return io::checked_size(info.name, lengths);
  };
  info.size = size_of_level(layout.levels[0]);
  for (const SharedArray& level : std::span(layout.levels).subspan(1))
    info.coarse_levels.push_back(size_of_level(level));
  info.channels = length_along(AxisRole::channel, layout.levels[0]->shape(), layout.roles);
  info.time_steps = length_along(AxisRole::time, layout.levels[0]->shape(), layout.roles);
  if (info.channels == 0 || info.time_steps == 0)
    throw io::damaged_file(info.name, "it has no channel or no time step");
  for (const SharedArray& level : layout.levels) {
    for (std::size_t axis = 0; axis < layout.roles.size(); ++axis) {
      if (layout.roles[axis] > AxisRole::z && level->shape()[axis] != layout.levels[0]->shape()[axis])
        throw io::damaged_file(info.name, "its levels differ in their channels or time steps");
    }
  }
}

io::SharedVolume open_array_volume(VolumeInfo info, VolumeIdentity identity, ArrayVolumeLayout layout) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(info.origin[axis]) || !std::isfinite(info.spacing[axis]) || info.spacing[axis] <= 0)
      throw io::damaged_file(info.name, "its {} axis has no usable spacing or origin", "xyz"[axis]);
  }
  const std::optional<double> mark = mark_for_invalid(info, layout);
  if (mark && !std::isnan(*mark)) info.missing.push_back(*mark);
  return std::make_shared<ArrayVolume>(std::move(info), std::move(identity), std::move(layout),
                                       mark.has_value());
}

}  // namespace tandem::formats
