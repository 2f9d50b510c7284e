// The pages of one TIFF file, or of each in a folder, as the slices of a volume.

#include <algorithm>

#include "common/file_kind.hpp"
#include "common/format_errors.hpp"
#include "common/scalars.hpp"
#include "common/text.hpp"
#include "volumes/tiff_description.hpp"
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

// Of a hyperstack, keeps the slices of the first channel and time step.
void select_first_stack(const TiffDescription& description, std::vector<TiffSlice>& slices,
                        VolumeInfo& info) {
  const auto& [depth, channels, frames, order, run_length, spacing] = description;
  if (depth == 1 || description.slice_count() != slices.size()) return;
  std::uint64_t stride = 1;
  for (const char axis : order.substr(0, order.find('Z')))
    stride = saturating_product(stride, axis == 'C' ? channels : axis == 'T' ? frames : 1);
  if (stride > slices.size() / depth) return;
  for (std::size_t z = 0; z < depth; ++z) slices[z] = slices[z * stride];
  slices.resize(depth);
  note_unread(channels, frames, info);
}

OpenedVolume open_run_of_slices(const std::filesystem::path& path, const TiffPage& page,
                                const TiffDescription& description, VolumeInfo info) {
  if (description.channels > 1) {
    throw format_error(path,
                       "is a stack of several channels behind one page. Split its channels, and save one.");
  }
  const std::uint64_t images = description.run_length;
  const std::uint64_t depth = description.depth > 1 ? description.depth : images;
  info.size = checked_size(
      path, std::array<std::int64_t, 3>{page.width, page.height, static_cast<std::int64_t>(depth)});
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
            path, "has a slice of {}x{} {} where the first is {}x{} {}. Keep only the slices of one stack.",
            page.width, page.height, to_string(page.type), first.width, first.height, to_string(first.type));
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
  const TiffDescription description = describe_stack(first);
  VolumeInfo info{.name = file_or_folder.string(), .type = first.type, .spacing = description.spacing};
  if (first.no_data && declare_missing(*first.no_data, info))
    info.notes.push_back(fmt::format("The file declares {} to mark missing voxels.", *first.no_data));
  select_first_stack(description, slices, info);
  info.size = checked_size(file_or_folder,
                           std::array<std::int64_t, 3>{first.width, first.height, std::ssize(slices)});
  if (!is_folder && slices.size() == 1 && description.run_length > 1) {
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
