#include "common/file_kind.hpp"

#include <algorithm>

#include "common/format_errors.hpp"
#include "common/text.hpp"

namespace tandem::io {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
  std::size_t offset;
  std::string_view signature;
  std::string_view explanation;
};

constexpr std::string_view dicom_explanation =
    "is a DICOM image, which Tandem does not read. Convert its series to NIfTI with `dcm2niix FOLDER`, or "
    "to NRRD with 3D Slicer.";

constexpr std::array<ForeignFormat, 6> foreign_formats = {{
    {128, "DICM", dicom_explanation},
    {0, "ASTM-E57",
     "is an E57 scan, which Tandem does not read. Convert it: `pdal translate IN.e57 OUT.las`."},
    {0, "# .PCD", "is a PCD cloud, which Tandem does not read. Convert it: `pcl_pcd2ply IN.pcd OUT.ply`."},
    {0, "\x89HDF", "is an HDF5 file, which Tandem does not read. Save the array with `numpy.save`."},
    {0, "PK\x03\x04",
     "is a ZIP archive, as .zip, .npz and .xlsx files are. Unzip it, or save the sheet as CSV."},
    {0, "version https://git-lfs", "is a Git LFS pointer, not the data. Fetch that with `git lfs pull`."},
}};

bool has_metaimage_field(std::string_view head) {
  while (!head.empty()) {
    const std::string_view line = take_line(head);
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos &&
        is_one_of(to_lower(trim(line.substr(0, equals))), "ndims|dimsize")) {
      return true;
    }
  }
  return false;
}

}  // namespace

FileKind identify(const File& file, Bytes reach) {
  if (file.size() == 0) throw format_error(file.path(), "is empty. Copy or export it again.");
  const std::string bytes = file.read_some(0, reach);
  std::string_view head = bytes;
  for (const ForeignFormat& format : foreign_formats) {
    if (head.substr(std::min(format.offset, head.size())).starts_with(format.signature)) {
      throw format_error(file.path(), "{}", format.explanation);
    }
  }
  if (head.starts_with("LASF")) return FileKind::las;
  if (head.starts_with("\x93NUMPY")) return FileKind::npy;
  if (head.starts_with("\x1F\x8B")) return FileKind::gzip;
  // A NIfTI header starts with its own size, 348 or 540, in either byte order.
  if (is_one_of(head.substr(0, 4), "\x5C\1\0\0|\0\0\1\x5C|\x1C\2\0\0|\0\0\2\x1C"sv)) return FileKind::nifti;
  if (is_one_of(head.substr(0, 4), "II*\0|MM\0*|II+\0|MM\0+"sv)) return FileKind::tiff;

  const std::string text = decode_text(bytes);
  head = trim(text);
  if (head.starts_with("NRRD")) return FileKind::nrrd;
  if (std::string_view rest = head; to_lower(trim(take_line(rest))) == "ply") return FileKind::ply;
  if (has_metaimage_field(head)) return FileKind::metaimage;
  head = head.substr(0, 4 * kib);
  // A stray zero byte in a name does not make a table binary, and random bytes hold over three in a hundred.
  const std::size_t controls = std::ranges::count_if(head, [](unsigned char c) { return c < '\t'; });
  return controls > 1 && controls * 100 > head.size() ? FileKind::unknown : FileKind::text;
}

Error laz_error(const std::filesystem::path& path) {
  return format_error(path,
                      "is LAZ, the compressed form of LAS, which Tandem does not read. Convert it: `laszip "
                      "-i IN.laz -o OUT.las`, or `pdal translate IN.laz OUT.las`.");
}

Error dicom_error(const std::filesystem::path& path) { return format_error(path, "{}", dicom_explanation); }

std::string lower_extension(const std::filesystem::path& path) { return to_lower(path.extension().string()); }

}  // namespace tandem::io
