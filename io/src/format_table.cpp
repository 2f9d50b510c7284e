// The table of formats, and how a file finds its row. Contents decide, because a file's name is often wrong.

#include <tandem/io/detail/format_table.hpp>

#include <algorithm>
#include <array>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_file.hpp>
#include "readers.hpp"
#include "volumes/private_paths.hpp"

namespace tandem {
namespace io {
namespace {

using namespace std::string_view_literals;

// A NIfTI header starts with its own size, 348 or 540, in either byte order.
bool is_nifti(const FileStart& start) {
  return is_one_of(start.bytes.substr(0, 4), "\x5C\1\0\0|\0\0\1\x5C|\x1C\2\0\0|\0\0\2\x1C"sv);
}

// Any folder that no earlier row takes is tried as a stack of TIFF slices.
bool is_tiff(const FileStart& start) { return start.is_in_folder || is_tiff_start(start.bytes); }

bool is_ome_xml(const FileStart& start) {
  return start.text.starts_with('<') &&
         start.text.substr(0, 4 * kib).find("openmicroscopy.org") != std::string_view::npos;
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
                     "is in no volume format that Tandem knows. If it "
                     "holds bare voxels, describe them, as in --raw 256x256x128_uint16.");
}

constexpr auto built_in_formats = std::to_array<FileFormat>({
    {.name = "LAS",
     .matches = [](const FileStart& start) { return start.bytes.starts_with("LASF"); },
     .open_points = open_las},
    {.name = ".npy",
     .matches = [](const FileStart& start) { return start.bytes.starts_with("\x93NUMPY"); },
     .open_volume = open_npy_volume,
     .open_points = open_npy_points,
     .kind_of = kind_of_npy,
     .takes_columns = true},
    {.name = "TIFF", .matches = is_tiff, .open_volume = open_tiff_stack, .opens_folders = true},
    {.name = "MRC", .matches = is_mrc, .open_volume = open_mrc},
    {.name = "gzip",
     .matches = [](const FileStart& start) { return start.bytes.starts_with("\x1F\x8B"); },
     .open_volume = open_nifti,
     .advice = "is compressed with gzip. Unpack it with `gunzip`, or open it with tandem-volume if it is a "
               "volume."},
    {.name = "NIfTI", .matches = is_nifti, .open_volume = open_nifti},
    {.name = "OME-XML", .matches = is_ome_xml, .open_volume = open_ome_companion},
    {.name = "VTK",
     .matches = [](const FileStart& start) { return to_lower(start.text.substr(0, 14)) == "# vtk datafile"; },
     .open_volume = open_legacy_vtk},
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
    {.name = "unknown",
     .matches = [](const FileStart&) { return true; },
     .open_volume = open_unknown_volume,
     .advice = "is in no point format that Tandem knows. Convert it to LAS, PLY, XYZ, CSV or .npy."},
});

bool only_advises(const FileFormat& format) {
  return format.open_volume == nullptr && format.open_points == nullptr && format.kind_of == nullptr;
}

// An option that was ignored in silence would seem to have been obeyed.
void refuse_unused_part(const std::filesystem::path& path, std::string_view wanted, std::string_view opened) {
  if (wanted.empty() || !opened.empty()) return;
  throw make_error(ErrorCode::usage, "--part", "'{}' has no parts to choose from. Leave --part out.",
                   path.string());
}

// Points whose x and y the user has declared to be degrees, or lengths.
class RedeclaredPoints final : public PointSource {
 public:
  RedeclaredPoints(PointSourceInfo info, SharedPoints points)
      : PointSource(std::move(info), *points), points_(std::move(points)) {}

  std::vector<PointRange> preview(std::uint64_t count) const override { return points_->preview(count); }
  void visit_las_records(const std::function<void(const LasRecords&)>& visit) const override {
    points_->visit_las_records(visit);
  }

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    points_->read(begin, end, points);
  }

  SharedPoints points_;
};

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

// The files of a folder that make one cloud: all those of the first of these kinds that it has. Surveys come
// with pictures and tables, and stacks of slices with tables, so only LAS and LAZ count beside slices.
std::vector<std::filesystem::path> tiles_of(const FormatTable& table, const std::filesystem::path& path) {
  if (!is_folder(path)) return {};
  const std::vector<std::filesystem::path> files = files_in(path);
  const auto files_of = [&](std::string_view extensions) {
    std::vector<std::filesystem::path> found;
    std::ranges::copy_if(files, std::back_inserter(found), [&](const std::filesystem::path& file) {
      return is_one_of(lower_extension(file), extensions);
    });
    return found;
  };
  std::vector<std::filesystem::path> tiles = files_of(".las|.laz");
  if (!tiles.empty()) return tiles;
  for (const std::string_view extensions : {".ply", ".pcd", ".xyz|.pts", ".csv"}) {
    if (tiles.empty()) tiles = files_of(extensions);
  }
  if (tiles.empty() || !files_of(".tif|.tiff|.dcm").empty() ||
      table.recognise(path).matches_folder != nullptr)
    return {};
  return tiles;
}

// The error for a file whose format lacks the opener that is needed.
Error unopened_error(const std::filesystem::path& path, const FileFormat& format) {
  if (!format.advice.empty()) {
    const bool is_of_sample =
        is_folder(path) && (format.matches_folder == nullptr || !format.matches_folder(path));
    return format_error(is_of_sample ? sample_of(path) : path, "{}", format.advice);
  }
  if (format.open_points != nullptr)
    return format_error(path, "holds points, not a volume. Open it with tandem-points.");
  if (format.open_volume != nullptr)
    return format_error(path, "holds a volume, not points. Open it with tandem-volume.");
  return format_error(path, "holds a mesh. Open it with tandem-view.");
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
  formats_.insert(formats_.end(), unread_formats().begin(), unread_formats().end());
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
  return with_private_paths(path, [&] {
    if (header_beside(path) || (voxel_extension(path) == ".raw" && File(path).size() > 0))
      return FileKind::volume;
    if (!tiles_of(*this, path).empty()) return FileKind::points;
    const FileFormat& format = recognise(path);
    if (only_advises(format)) throw unopened_error(path, format);
    if (format.kind_of != nullptr) return format.kind_of(path, part);
    return format.open_volume != nullptr ? FileKind::volume : FileKind::points;
  });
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
  return with_private_paths(path, [&] {
    SharedVolume reader = open_reader(path, options);
    refuse_unused_part(path, options.part, reader->info().part);
    return VolumeFile(options, std::move(reader));
  });
}

SharedPoints FormatTable::open_points(const std::filesystem::path& path,
                                      const PointFileOptions& options) const {
  if (std::vector<std::filesystem::path> tiles = tiles_of(*this, path); !tiles.empty()) {
    return open_tiles(path, std::move(tiles), [table = *this, options](const std::filesystem::path& tile) {
      return table.open_points(tile, options);
    });
  }
  // No other folder holds points, and File says so.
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
  if (!options.is_geographic) return points;
  PointSourceInfo info = points->info();
  info.is_geographic = options.is_geographic;
  return std::make_shared<RedeclaredPoints>(std::move(info), std::move(points));
}

}  // namespace io

std::string_view to_string(FileKind kind) {
  return std::array{"volume", "points", "mesh"}.at(static_cast<std::size_t>(kind));
}

io::SharedPoints open_points(const std::filesystem::path& path, const PointFileOptions& options) {
  return io::FormatTable().open_points(path, options);
}

}  // namespace tandem
