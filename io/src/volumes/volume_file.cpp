#include <tandem/io/volume_file.hpp>

#include <cmath>

#include "common/file_kind.hpp"
#include "common/format_errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"
#include "volumes/voxel_data.hpp"

namespace tandem {
namespace io {
namespace {

// People open "head.raw" as readily as the "head.mhd" that describes it.
std::optional<std::filesystem::path> header_beside(const std::filesystem::path& path) {
  for (const char* const extension : {".mhd", ".nhdr", ".hdr", ".hdr.gz", ".MHD", ".NHDR", ".HDR"}) {
    std::filesystem::path header = path;
    if (lower_extension(path) == ".gz") header.replace_extension();
    header.replace_extension(extension);
    std::error_code absent;
    if (header != path && std::filesystem::is_regular_file(header, absent)) return header;
  }
  return std::nullopt;
}

OpenedVolume open_by_content(const File& file) {
  switch (identify(file, longest_header)) {
    case FileKind::nrrd: return open_nrrd(file);
    case FileKind::nifti: return open_nifti(file, false);
    case FileKind::gzip: return open_nifti(file, true);
    case FileKind::metaimage: return open_metaimage(file);
    case FileKind::npy: return open_npy_volume(file);
    case FileKind::tiff: return open_tiff_stack(file.path());
    case FileKind::las:
    case FileKind::ply:
      throw format_error(file.path(), "holds points, not a volume. Open it with tandem-points.");
    case FileKind::text:
    case FileKind::unknown: break;
  }
  if (std::optional<OpenedVolume> raw = open_raw(file, "")) return *std::move(raw);
  if (lower_extension(file.path()) == ".dcm") throw dicom_error(file.path());
  throw format_error(file.path(),
                     "is in no volume format that Tandem knows: NRRD, NIfTI, MetaImage, .npy or TIFF. If it "
                     "holds bare voxels, describe them, as in --raw 256x256x128_uint16.");
}

OpenedVolume open_volume(const std::filesystem::path& path, std::string_view raw_description) {
  std::error_code absent;
  if (raw_description.empty() && std::filesystem::is_directory(path, absent)) return open_tiff_stack(path);
  const File file(path);
  // Bare voxels can begin with any bytes, so for them alone the name is asked first.
  const std::string extension = lower_extension(lower_extension(path) == ".gz" ? path.stem() : path);
  if (raw_description.empty() && is_one_of(extension, ".raw|.zraw|.img")) {
    if (const auto header = header_beside(path)) return open_by_content(File(*header));
  }
  if (file.size() > 0 && (!raw_description.empty() || extension == ".raw")) {
    if (std::optional<OpenedVolume> raw = open_raw(file, raw_description)) return *std::move(raw);
  }
  return open_by_content(file);
}

}  // namespace
}  // namespace io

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

VolumeFile::VolumeFile(const std::filesystem::path& path, const VolumeFileOptions& options) {
  io::OpenedVolume opened = io::open_volume(path, options.raw);
  info_ = std::move(opened.info);
  // A header may lie apart from its voxels.
  if (!std::filesystem::is_directory(info_.name)) opened.data.sources.emplace_back(io::File(info_.name));
  if (options.spacing) info_.spacing = *options.spacing;
  for (const double value : options.missing) {
    if (io::declare_missing(value, info_)) continue;
    throw make_error(ErrorCode::usage, "--missing",
                     "no voxel of '{}', whose type is {}, can have the value {}. Give --missing a value as "
                     "--describe prints it.",
                     info_.name, to_string(info_.type), value);
  }
  if (!std::isfinite(info_.origin.x + info_.origin.y + info_.origin.z)) info_.origin = {};
  data_ = std::make_shared<const io::VoxelData>(std::move(opened.data));
}

}  // namespace tandem
