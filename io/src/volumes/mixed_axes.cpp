#include "volumes/mixed_axes.hpp"

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>

namespace tandem::io {
namespace {

// Picks rows out of a volume in which the axes between those of space are folded into y and z.
class MixedAxesVolume final : public VolumeSource {
 public:
  MixedAxesVolume(VolumeInfo info, SharedVolume folded, const OtherAxes& others, Stack all)
      : VolumeSource(std::move(info), folded->identity()),
        folded_(std::move(folded)),
        counts_{others[0].count(), others[1].count(), others[2].count()},
        all_(std::move(all)) {}

 private:
  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    std::array<std::uint64_t, 3> places{};
    std::uint64_t rest = all_.index_of(region.selection);
    for (std::size_t i = 0; i < places.size(); ++i) {
      places[i] = rest % counts_[i];
      rest /= counts_[i];
    }
    const glm::ivec3 stride(1, counts_[1], counts_[2]);
    const glm::ivec3 shift(0, places[1], places[2]);
    const auto [min, max] = region.box;
    const glm::ivec3 run(max.x - min.x, stride.y == 1 ? max.y - min.y : 1, 1);
    const std::size_t run_size = voxel_count(run) * size_of(info().type);
    for (int z = min.z; z < max.z; ++z) {
      for (int y = min.y; y < max.y; y += run.y) {
        const glm::ivec3 first = glm::ivec3(min.x, y, z) * stride + shift;
        folded_->read({{first, first + run}, {places[0], rest}, 0, region.cache_directory},
                      voxels.first(run_size));
        voxels = voxels.subspan(run_size);
      }
    }
  }

  SharedVolume folded_;
  std::array<std::uint64_t, 3> counts_;
  Stack all_;
};

}  // namespace

SharedVolume locate_mixed_axes(VolumeInfo info, Storage storage, const OtherAxes& others) {
  storage.channels = others[0].count();
  storage.frames = others[3];
  if (others[0].length(Stack::Kind::time) == 1 && others[1].count() == 1 && others[2].count() == 1)
    return locate_voxels(std::move(info), storage);

  const auto folded_length = [&](int axis) {
    return static_cast<std::int64_t>(
        std::min(saturating_product(info.size[axis], others[axis].count()), gib));
  };
  VolumeInfo folded = info;
  folded.size =
      checked_size(info.name, std::array{std::int64_t{info.size.x}, folded_length(1), folded_length(2)});
  storage.frames = {{{Stack::Kind::time, others[3].count()}}};
  SharedVolume source = locate_voxels(std::move(folded), storage);
  Stack all;
  for (const Stack& stack : others) all.axes.insert(all.axes.end(), stack.axes.begin(), stack.axes.end());
  info.origin = source->info().origin;
  info.channels = all.length(Stack::Kind::channel);
  info.time_steps = all.length(Stack::Kind::time);
  if (info.channel_names.size() != info.channels) info.channel_names.clear();
  return std::make_shared<MixedAxesVolume>(std::move(info), std::move(source), others, std::move(all));
}

}  // namespace tandem::io
