#include <tandem/io/volume_source.hpp>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/io/detail/file.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>
#include "sources/packed_voxels.hpp"

namespace tandem {

VolumeIdentity::File::File(const std::filesystem::path& file) : fingerprint(io::File(file).fingerprint()) {
  std::error_code unresolved;
  path = std::filesystem::weakly_canonical(file, unresolved);
}

VolumeSource::VolumeSource(VolumeInfo info, VolumeIdentity identity)
    : info_(std::move(info)), identity_(std::move(identity)) {
  const auto check = [&](bool holds, std::string_view field, std::string_view rule) {
    if (holds) return;
    throw make_error(ErrorCode::invalid_argument, info_.name, "the {} of the volume '{}' must be {}.", field,
                     info_.name, rule);
  };
  const auto is_size = [](glm::ivec3 size) { return glm::clamp(size, 1, io::longest_axis) == size; };
  check(is_size(info_.size), "size", "from 1 to 1,048,576 along each axis");
  check(std::ranges::all_of(info_.coarse_levels, is_size), "coarse_levels", "sizes from 1 to 1,048,576");
  for (int axis = 0; axis < 3; ++axis) {
    check(info_.spacing[axis] > 0 && std::isfinite(info_.spacing[axis]), "spacing", "positive and finite");
    check(std::isfinite(info_.origin[axis]), "origin", "finite");
  }
  check(std::isnormal(glm::determinant(info_.directions)), "directions", "three vectors that span space");
  check(std::isnormal(info_.slope), "slope", "finite and not 0");
  check(std::isfinite(info_.intercept), "intercept", "finite");
  check(info_.channels > 0 && info_.time_steps > 0, "channels and time_steps", "at least 1");
  check(info_.channel_names.empty() || info_.channel_names.size() == info_.channels, "channel_names",
        "one for each channel, or none");
  for (std::string& note : info_.notes) note = io::printable(note);
  if (identity_.part.empty()) identity_.part = info_.part;
  // Voxels are compared with these exactly, and the double 1e30 equals no float.
  for (const double number : std::exchange(info_.missing, {})) {
    if (const auto stored = io::nearest_stored(number, info_.type, false)) info_.missing.push_back(*stored);
  }
}

glm::ivec3 VolumeSource::size(int level) const {
  if (level < 0 || level > std::ssize(info_.coarse_levels)) {
    throw make_error(ErrorCode::invalid_argument, info_.name, "'{}' has the levels 0 to {}, and no level {}.",
                     info_.name, info_.coarse_levels.size(), level);
  }
  return level == 0 ? info_.size : info_.coarse_levels[level - 1];
}

void VolumeSource::require(VolumeSelection selection) const {
  const auto check = [&](std::size_t wanted, std::size_t count, std::string_view noun) {
    if (wanted < count) return;
    throw make_error(ErrorCode::invalid_argument, info_.name, "'{0}' has the {1}s 0 to {2}, and no {1} {3}.",
                     info_.name, noun, count - 1, wanted);
  };
  check(selection.channel, info_.channels, "channel");
  check(selection.time, info_.time_steps, "time step");
}

void VolumeSource::read(const VoxelRegion& region, std::span<std::byte> voxels) const {
  require(region.selection);
  io::require_box(info_.name, region.box, size(region.level), size_of(info_.type), voxels.size());
  fill(region, voxels);
}

}  // namespace tandem
