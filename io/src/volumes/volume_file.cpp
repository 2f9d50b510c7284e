#include <tandem/io/volume_file.hpp>

#include <cmath>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include "volumes/private_paths.hpp"

namespace tandem {
namespace {

VolumeInfo with_options(VolumeInfo info, const VolumeFileOptions& options) {
  if (options.spacing) {
    info.spacing = *options.spacing;
    info.length_unit.clear();
  }
  for (const double value : options.missing) {
    if (io::declare_missing(value, info)) continue;
    throw make_error(ErrorCode::usage, "--missing",
                     "no voxel of '{}', whose type is {}, can have the value {}. Give --missing a value as "
                     "--describe prints it.",
                     info.name, to_string(info.type), value);
  }
  return info;
}

}  // namespace

glm::dvec3 parse_spacing(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ",xX ");
  glm::dvec3 spacing{};
  for (int axis = 0; axis < 3; ++axis) {
    if (words.size() == 3) spacing[axis] = io::parse_real(words[axis]).value_or(0);
    if (spacing[axis] < 0 || !std::isnormal(static_cast<float>(spacing[axis]))) {
      throw make_error(ErrorCode::usage, "--spacing",
                       "'{}' is not a spacing. Give three positive numbers, as in 0.5,0.5,2.", text);
    }
  }
  return spacing;
}

VolumeFile::VolumeFile(const std::filesystem::path& path, const VolumeFileOptions& options)
    : VolumeFile(io::FormatTable().open_volume(path, options)) {}

VolumeFile::VolumeFile(const VolumeFileOptions& options, std::shared_ptr<const VolumeSource> reader)
    : VolumeSource(with_options(reader->info(), options), reader->identity()), reader_(std::move(reader)) {}

void VolumeFile::fill(const VoxelRegion& region, std::span<std::byte> voxels) const {
  io::with_private_paths(info().name, [&] { reader_->read(region, voxels); });
}

}  // namespace tandem
