// The table of formats, and how a file finds its row. Contents decide, because a file's name is often wrong.

#include <tandem/io/detail/format_table.hpp>

#include <algorithm>
#include <array>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_file.hpp>
#include "readers.hpp"

namespace tandem {
namespace io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view dicom_advice =
    "is a DICOM image, which Tandem does not read. Convert its series to NIfTI with `dcm2niix FOLDER`, or "
    "to NRRD with 3D Slicer.";
constexpr std::string_view laz_advice =
    "is LAZ, the compressed form of LAS, which Tandem does not read. Convert it: `laszip -i IN.laz -o "
    "OUT.las`, or `pdal translate IN.laz OUT.las`.";

bool is_dicom(const FileStart& start) {
  return start.bytes.size() >= 132 && start.bytes.substr(128, 4) == "DICM";
}

// LAZ has the header of LAS, with one of the two highest bits of the point format set.
bool is_laz(const FileStart& start) {
  return start.bytes.starts_with("LASF") && start.bytes.size() > 104 && (start.bytes[104] & 0xC0) != 0;
}

// A NIfTI header starts with its own size, 348 or 540, in either byte order.
bool is_nifti(const FileStart& start) {
  return is_one_of(start.bytes.substr(0, 4), "\x5C\1\0\0|\0\0\1\x5C|\x1C\2\0\0|\0\0\2\x1C"sv);
}

// Any folder that no earlier row takes is tried as a stack of TIFF slices.
bool is_tiff(const FileStart& start) {
  return start.is_in_folder || is_one_of(start.bytes.substr(0, 4), "II*\0|MM\0*|II+\0|MM\0+"sv);
}

bool is_ply(const FileStart& start) {
  std::string_view text = start.text;
  return to_lower(trim(take_line(text))) == "ply";
}

bool is_metaimage(const FileStart& start) {
  for (std::string_view text = start.text; !text.empty();) {
    const std::string_view line = take_line(text);
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos &&
        is_one_of(to_lower(trim(line.substr(0, equals))), "ndims|dimsize"))
      return true;
  }
  return false;
}

// Random bytes hold over three control characters in a hundred. One stray zero does not make a table binary.
bool is_text(const FileStart& start) {
  const std::string_view text = start.text.substr(0, 4 * kib);
  const std::size_t controls = std::ranges::count_if(text, [](unsigned char c) { return c < '\t'; });
  return controls <= 1 || controls * 100 <= text.size();
}

// A file without a known header can still be bare voxels, if its name describes them.
SharedVolume open_unknown_volume(const std::filesystem::path& path, const VolumeFileOptions& /*options*/) {
  if (SharedVolume raw = open_raw(path, "")) return raw;
  // Older DICOM files have no signature.
  if (lower_extension(path) == ".dcm") throw format_error(path, "{}", dicom_advice);
  throw format_error(path,
                     "is in no volume format that Tandem knows: NRRD, NIfTI, MetaImage, .npy or TIFF. If it "
                     "holds bare voxels, describe them, as in --raw 256x256x128_uint16.");
}

constexpr auto built_in_formats = std::to_array<FileFormat>({
    {.name = "DICOM", .matches = is_dicom, .advice = dicom_advice},
    {.name = "E57",
     .matches = [](const FileStart& start) { return start.bytes.starts_with("ASTM-E57"); },
     .advice = "is an E57 scan, which Tandem does not read. Convert it: `pdal translate IN.e57 OUT.las`."},
    {.name = "PCD",
     .matches = [](const FileStart& start) { return start.bytes.starts_with("# .PCD"); },
     .advice = "is a PCD cloud, which Tandem does not read. Convert it: `pcl_pcd2ply IN.pcd OUT.ply`."},
    {.name = "HDF5",
     .matches = [](const FileStart& start) { return start.bytes.starts_with("\x89HDF"); },
     .advice = "is an HDF5 file, which Tandem does not read. Save the array with `numpy.save`."},
    {.name = "ZIP",
     .matches = [](const FileStart& start) { return start.bytes.starts_with("PK\x03\x04"); },
     .advice = "is a ZIP archive, as .zip, .npz and .xlsx files are. Unzip it, or save the sheet as CSV."},
    {.name = "Git LFS",
     .matches = [](const FileStart& start) { return start.bytes.starts_with("version https://git-lfs"); },
     .advice = "is a Git LFS pointer, not the data. Fetch that with `git lfs pull`."},
    {.name = "LAZ", .matches = is_laz, .advice = laz_advice},
    {.name = "LAS",
     .matches = [](const FileStart& start) { return start.bytes.starts_with("LASF"); },
     .open_points = open_las},
    {.name = ".npy",
     .matches = [](const FileStart& start) { return start.bytes.starts_with("\x93NUMPY"); },
     .open_volume = open_npy_volume,
     .open_points = open_npy_points,
     .kind_of = kind_of_npy,
     .takes_columns = true},
    {.name = "gzip",
     .matches = [](const FileStart& start) { return start.bytes.starts_with("\x1F\x8B"); },
     .open_volume = open_nifti,
     .advice = "is compressed with gzip. Unpack it with `gunzip`, or open it with tandem-volume if it is a "
               "volume."},
    {.name = "NIfTI", .matches = is_nifti, .open_volume = open_nifti},
    {.name = "TIFF", .matches = is_tiff, .open_volume = open_tiff_stack, .opens_folders = true},
    {.name = "NRRD",
     .matches = [](const FileStart& start) { return start.text.starts_with("NRRD"); },
     .open_volume = open_nrrd},
    {.name = "PLY", .matches = is_ply, .open_points = open_ply, .kind_of = kind_of_ply},
    {.name = "MetaImage", .matches = is_metaimage, .open_volume = open_metaimage},
    {.name = "text",
     .matches = is_text,
     .open_volume = open_unknown_volume,
     .open_points = open_text_points,
     .kind_of = [](const std::filesystem::path&, std::string_view) { return FileKind::points; },
     .takes_columns = true,
     .takes_decimal_mark = true},
    {.name = "LAZ",
     .matches = [](const FileStart& start) { return lower_extension(start.path) == ".laz"; },
     .advice = laz_advice},
    {.name = "unknown",
     .matches = [](const FileStart&) { return true; },
     .open_volume = open_unknown_volume,
     .advice = "is in no point format that Tandem knows. Convert it to LAS, PLY, XYZ, CSV or .npy."},
});

// The error for a file whose format lacks the opener that is needed.
Error unopened_error(const std::filesystem::path& path, const FileFormat& format) {
  if (!format.advice.empty()) return format_error(path, "{}", format.advice);
  if (format.open_points != nullptr)
    return format_error(path, "holds points, not a volume. Open it with tandem-points.");
  if (format.open_volume != nullptr)
    return format_error(path, "holds a volume, not points. Open it with tandem-volume.");
  return format_error(path, "holds a mesh. Open it with tandem-view.");
}

bool only_advises(const FileFormat& format) {
  return format.open_volume == nullptr && format.open_points == nullptr && format.kind_of == nullptr;
}

// An option that was ignored in silence would seem to have been obeyed.
void refuse_unused_part(const std::filesystem::path& path, std::string_view wanted, std::string_view opened) {
  if (wanted.empty() || !opened.empty()) return;
  throw make_error(ErrorCode::usage, "--part", "'{}' has no parts to choose from. Leave --part out.",
                   path.string());
}

bool is_folder(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::is_directory(path, absent);
}

// Bare voxels can begin with any bytes, so for them alone the name is looked at before the contents.
std::string voxel_extension(const std::filesystem::path& path) {
  return is_folder(path) ? "" : lower_extension(lower_extension(path) == ".gz" ? path.stem() : path);
}

// The file that best shows what a folder holds: a TIFF slice, or else a DICOM image, or else any other.
std::filesystem::path sample_of(const std::filesystem::path& folder) {
  std::filesystem::path sample;
  for (const std::filesystem::path& file : files_in(folder)) {
    if (is_one_of(lower_extension(file), ".tif|.tiff")) return file;
    if (sample.empty() || lower_extension(file) == ".dcm") sample = file;
  }
  return sample;
}

// People open "head.raw" as readily as the "head.mhd" that describes it.
std::optional<std::filesystem::path> header_beside(const std::filesystem::path& path) {
  if (!is_one_of(voxel_extension(path), ".raw|.zraw|.img")) return std::nullopt;
  for (const char* const extension : {".mhd", ".nhdr", ".hdr", ".hdr.gz", ".MHD", ".NHDR", ".HDR"}) {
    std::filesystem::path header = path;
    if (lower_extension(path) == ".gz") header.replace_extension();
    header.replace_extension(extension);
    std::error_code absent;
    if (header != path && std::filesystem::is_regular_file(header, absent)) return header;
  }
  return std::nullopt;
}

}  // namespace

FormatTable::FormatTable(std::vector<FileFormat> first) : formats_(std::move(first)) {
  formats_.insert(formats_.end(), built_in_formats.begin(), built_in_formats.end());
}

const FileFormat& FormatTable::recognise(const std::filesystem::path& path) const {
  const bool is_in_folder = is_folder(path);
  for (const FileFormat& format : formats_) {
    if (is_in_folder && format.matches_folder != nullptr && format.matches_folder(path)) return format;
  }
  const std::filesystem::path file = is_in_folder ? sample_of(path) : path;
  // The field that gives a MetaImage header away may come anywhere in it.
  const std::string bytes = is_in_folder && file.empty() ? "" : File(file).read_some(0, longest_header);
  if (bytes.empty() && !is_in_folder) throw format_error(file, "is empty. Copy or export it again.");
  const std::string text = decode_text(bytes);
  const FileStart start{file, bytes, trim(text), is_in_folder};
  return *std::ranges::find_if(formats_, [&](const FileFormat& format) {
    return (!is_in_folder || format.opens_folders || only_advises(format)) && format.matches != nullptr &&
           format.matches(start);
  });
}

FileKind FormatTable::kind_of(const std::filesystem::path& path, std::string_view part) const {
  if (header_beside(path) || (voxel_extension(path) == ".raw" && File(path).size() > 0))
    return FileKind::volume;
  const FileFormat& format = recognise(path);
  if (only_advises(format)) throw unopened_error(path, format);
  if (format.kind_of != nullptr) return format.kind_of(path, part);
  return format.open_volume != nullptr ? FileKind::volume : FileKind::points;
}

SharedVolume FormatTable::open_reader(const std::filesystem::path& path,
                                      const VolumeFileOptions& options) const {
  const std::optional<std::filesystem::path> header =
      options.raw.empty() ? header_beside(path) : std::nullopt;
  if (!header && (!options.raw.empty() || voxel_extension(path) == ".raw") && File(path).size() > 0) {
    if (SharedVolume raw = open_raw(path, options.raw)) return raw;
  }
  const std::filesystem::path described = header.value_or(path);
  const FileFormat& format = recognise(described);
  if (format.open_volume == nullptr) throw unopened_error(described, format);
  return format.open_volume(described, options);
}

VolumeFile FormatTable::open_volume(const std::filesystem::path& path,
                                    const VolumeFileOptions& options) const {
  SharedVolume reader = open_reader(path, options);
  refuse_unused_part(path, options.part, reader->info().part);
  return {options, std::move(reader)};
}

SharedPoints FormatTable::open_points(const std::filesystem::path& path,
                                      const PointFileOptions& options) const {
  // No format of points is a folder, and File says so.
  const FileFormat& format = recognise(File(path).path());
  if (format.open_points == nullptr) throw unopened_error(path, format);
  const auto refuse = [&](const char* flag, std::string_view files) {
    throw make_error(
        ErrorCode::usage, flag,
        "{} is for {}, and the {} header of '{}' already says how to read it. Leave the flag out.", flag,
        files, format.name, path.string());
  };
  if (!options.columns.empty() && !format.takes_columns) refuse("--columns", "text tables and .npy files");
  if (options.decimal_mark && !format.takes_decimal_mark) refuse("--decimal", "text tables");
  SharedPoints points = format.open_points(path, options);
  refuse_unused_part(path, options.part, points->info().part);
  return points;
}

}  // namespace io

std::string_view to_string(FileKind kind) {
  return std::array{"volume", "points", "mesh"}.at(static_cast<std::size_t>(kind));
}

io::SharedPoints open_points(const std::filesystem::path& path, const PointFileOptions& options) {
  return io::FormatTable().open_points(path, options);
}

}  // namespace tandem
