// The pages of one TIFF file, or of each in a folder, as the slices of a volume.

#include <fmt/format.h>

#include <algorithm>

#include "common/file_kind.hpp"
#include "common/format_errors.hpp"
#include "common/text.hpp"
#include "volumes/missing_values.hpp"
#include "volumes/tiff_file.hpp"
#include "volumes/voxel_data.hpp"

namespace tandem::io {
namespace {

struct TiffSlice {
  std::filesystem::path path;
  Bytes directory_offset;
};

std::vector<std::filesystem::path> tiff_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::optional<std::filesystem::path> other;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    // macOS leaves a "._name.tif" beside each file that it copies.
    if (entry.path().filename().string().starts_with('.') || !entry.is_regular_file(unreadable)) continue;
    if (is_one_of(lower_extension(entry.path()), ".tif|.tiff")) {
      files.push_back(entry.path());
    } else if (!other || lower_extension(entry.path()) == ".dcm") {
      other = entry.path();
    }
  }
  if (files.empty()) {
    if (other) identify(File(*other));  // For a folder of DICOM images, this throws better advice.
    throw format_error(folder,
                       "is a folder without TIFF slices. Name a volume file, or a folder of .tif files.");
  }
  std::ranges::sort(files, natural_less, [](const std::filesystem::path& path) { return path.native(); });
  return files;
}

// tifffile writes {"shape": [2, 30, 512, 512], "axes": "TZYX"}, with or without the axes. This says it as OME
// would.
std::string ome_from_shape(std::string_view json, bool has_samples) {
  const std::string_view list = json.substr(0, json.find(']')).substr(json.find('[') + 1);
  const std::vector<std::string_view> lengths = split(list, ", ");
  const std::size_t stacked = lengths.size() - std::min<std::size_t>(lengths.size(), has_samples ? 3 : 2);
  constexpr std::string_view key = R"("axes": ")";
  const std::size_t named = json.find(key);
  const std::string_view axes =
      named == std::string_view::npos ? "" : json.substr(named + key.size(), stacked);
  std::string order;
  std::string sizes;
  for (std::size_t i = stacked; i-- > 0 && order.size() < 3;) {
    const bool is_named = axes.size() == stacked && axes.find('Z') != std::string_view::npos;
    order += is_named ? axes[i] : "ZTC"[order.size()];
    sizes += fmt::format(R"( Size{}="{}")", order.back(), lengths[i]);
  }
  return fmt::format(R"({} DimensionOrder="XY{}"{})", json, order, sizes);
}

// What ImageJ ("slices=30" on a line) and OME (` SizeZ="30"`) write in the first page's description.
class TiffDescription {
 public:
  explicit TiffDescription(const TiffPage& page)
      : text_(page.description.starts_with(R"({"shape": [)")
                  ? ome_from_shape(page.description, page.channels > 1)
                  : page.description) {}

  // How many slices follow the pixels of a lone page, as ImageJ writes stacks past 4 GiB, and tifffile can.
  std::size_t run_length() const {
    if (text_.find(R"("truncated": true)") == std::string::npos) return is_imagej() ? count("images", "") : 1;
    return count("", "SizeZ") * count("", "SizeC") * count("", "SizeT");
  }

  bool is_imagej() const { return text_.starts_with("ImageJ="); }

  std::string_view word(std::string_view imagej_name, std::string_view ome_name) const {
    const std::string key = is_imagej() ? fmt::format("\n{}=", imagej_name) : fmt::format(" {}=\"", ome_name);
    const std::size_t found = text_.find(key);
    if (found == std::string::npos) return {};
    const std::string_view rest = std::string_view(text_).substr(found + key.size());
    return trim(rest.substr(0, rest.find_first_of("\"\n")));
  }
  double number(std::string_view imagej_name, std::string_view ome_name) const {
    return parse_number(word(imagej_name, ome_name)).value_or(0);
  }
  std::size_t count(std::string_view imagej_name, std::string_view ome_name) const {
    return std::clamp<std::int64_t>(parse_integer(word(imagej_name, ome_name)).value_or(1), 1, 1 << 20);
  }

 private:
  std::string text_;
};

// A plain resolution is for printing, and says nothing of depth, so only a microscope's is taken as spacing.
glm::dvec3 tiff_spacing(const TiffPage& page, const TiffDescription& description) {
  const auto across = [&](float resolution, std::string_view ome_name) {
    return spacing_or_one(description.is_imagej() ? 1.0 / resolution : description.number("", ome_name));
  };
  return {across(page.x_resolution, "PhysicalSizeX"), across(page.y_resolution, "PhysicalSizeY"),
          spacing_or_one(description.number("spacing", "PhysicalSizeZ"))};
}

// Of a hyperstack, keeps the slices of the first channel and time step.
void select_first_stack(const TiffDescription& description, std::vector<TiffSlice>& slices,
                        VolumeInfo& info) {
  const std::size_t depth = description.count("slices", "SizeZ");
  const std::size_t channels = description.count("channels", "SizeC");
  const std::size_t frames = description.count("frames", "SizeT");
  if (depth == 1 || depth * channels * frames != slices.size()) return;
  const std::string_view order = description.is_imagej() ? "XYCZT" : description.word("", "DimensionOrder");
  std::size_t stride = 1;
  for (const char axis : order.substr(0, order.find('Z')))
    stride *= axis == 'C' ? channels : axis == 'T' ? frames : 1;
  if (stride * depth > slices.size()) return;
  for (std::size_t z = 0; z < depth; ++z) slices[z] = slices[z * stride];
  slices.resize(depth);
  note_unread(channels, frames, info);
}

OpenedVolume open_run_of_slices(const std::filesystem::path& path, const TiffPage& page,
                                const TiffDescription& description, VolumeInfo info) {
  if (description.count("channels", "SizeC") > 1) {
    throw format_error(path,
                       "is a stack of several channels behind one page. Split its channels, and save one.");
  }
  const std::size_t images = description.run_length();
  const std::size_t depth =
      description.count("slices", "SizeZ") > 1 ? description.count("slices", "SizeZ") : images;
  info.size.z = static_cast<int>(depth);
  return locate_voxels(std::move(info),
                       {.files = {path},
                        .order = TiffFile(path).is_big_endian() ? std::endian::big : std::endian::little,
                        .offset = page.data_offset,
                        .channels = page.channels,
                        .frames = std::max<std::size_t>(images / depth, 1)});
}

}  // namespace

OpenedVolume open_tiff_stack(const std::filesystem::path& file_or_folder) {
  const bool is_folder = std::filesystem::is_directory(file_or_folder);
  VoxelData data{.order = std::endian::native};
  std::vector<TiffSlice> slices;
  TiffPage first;
  for (const std::filesystem::path& path :
       is_folder ? tiff_files_in(file_or_folder) : std::vector{file_or_folder}) {
    TiffFile file(path);
    data.sources.emplace_back(file.file());
    for (const TiffPage& page : file.pages()) {
      if (slices.empty()) first = page;
      if (page.width != first.width || page.height != first.height || page.type != first.type) {
        throw format_error(
            path, fmt::format("has a slice of {}x{} {} where the first is {}x{} {}. Keep only the "
                              "slices of one stack.",
                              page.width, page.height, to_string(page.type), first.width, first.height,
                              to_string(first.type)));
      }
      if (!first.no_data) first.no_data = page.no_data;
      if (page.no_data && page.no_data != first.no_data) {
        throw format_error(path,
                           "declares another value to be missing than an earlier slice does. Give all the "
                           "slices one, as with `gdalwarp -dstnodata`.");
      }
      slices.push_back({path, page.directory_offset});
    }
  }
  const TiffDescription description(first);
  VolumeInfo info{
      .name = file_or_folder.string(), .type = first.type, .spacing = tiff_spacing(first, description)};
  if (first.no_data && declare_missing(*first.no_data, info))
    info.notes.push_back(fmt::format("The file declares {} to mark missing voxels.", *first.no_data));
  select_first_stack(description, slices, info);
  info.size = checked_size(file_or_folder,
                           std::array<std::int64_t, 3>{first.width, first.height, std::ssize(slices)});
  if (!is_folder && slices.size() == 1 && description.run_length() > 1) {
    return open_run_of_slices(file_or_folder, first, description, std::move(info));
  }
  note_unread(first.channels, 1, info);

  const Bytes slice_size = Bytes{first.width} * first.height * size_of(first.type);
  data.open = [=] {
    return joined(file_or_folder, slices.size(), slice_size,
                  [slices, file = std::shared_ptr<TiffFile>()](std::size_t z) mutable {
                    if (!file || file->file().path() != slices[z].path)
                      file = std::make_shared<TiffFile>(slices[z].path);
                    return TiffFile::read_page(file, slices[z].directory_offset);
                  });
  };
  return {std::move(info), std::move(data)};
}

}  // namespace tandem::io
