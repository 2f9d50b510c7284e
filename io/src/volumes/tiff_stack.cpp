// The pages of one TIFF file, or of each in a folder, as the slices of a volume.

#include <algorithm>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include "readers.hpp"
#include "volumes/tiff_description.hpp"

namespace tandem::io {
namespace {

struct TiffSlice {
  std::filesystem::path path;
  Bytes directory_offset;
};

std::vector<std::filesystem::path> tiff_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files = files_in(folder);
  std::erase_if(files, [](const auto& file) { return !is_one_of(lower_extension(file), ".tif|.tiff"); });
  if (files.empty()) {
    throw format_error(folder,
                       "is a folder without TIFF slices. Name a volume file, or a folder of .tif files.");
  }
  std::ranges::sort(files, natural_less, [](const std::filesystem::path& path) { return path.native(); });
  return files;
}

// The frames of a stack in the order in which they are decoded here: channels first, then time steps.
Stack frames_of(const Stack& pages, std::uint64_t samples) {
  return {{{Stack::Kind::channel, samples * pages.length(Stack::Kind::channel)},
           {Stack::Kind::time, pages.length(Stack::Kind::time)}}};
}

// Opens a stack whose slices all follow the pixels of its only page, uncompressed.
SharedVolume open_run_of_slices(const TiffPage& page, const Stack& pages, VolumeInfo info,
                                VolumeIdentity identity) {
  const auto file = std::make_shared<const File>(info.name);
  const Bytes slice_size =
      saturating_product(Bytes{page.width} * page.height * size_of(page.type), page.channels);
  file->require(page.data_offset, saturating_product(slice_size, pages.count()),
                fmt::format("{} slices", pages.count()));
  VoxelLayout layout{.order = TiffFile(info.name).is_big_endian() ? std::endian::big : std::endian::little,
                     .interleaved = page.channels,
                     .frames = frames_of(pages, 1),
                     .offset = page.data_offset};
  const std::size_t depth = info.size.z;
  const std::size_t channels = pages.length(Stack::Kind::channel);
  // If z is the fastest axis and there is one channel, the file already has the frames in that order.
  if (channels == 1 && pages.index_of({}, depth - 1) == depth - 1) layout.file = file;
  layout.open = [=, offset = page.data_offset] {
    return joined(file->path(), pages.count(), slice_size, [=](std::size_t part) {
      const std::size_t frame = part / depth;
      return file_stream(
          file, offset + slice_size * pages.index_of({frame % channels, frame / channels}, part % depth));
    });
  };
  return open_stored_volume(std::move(info), std::move(identity), std::move(layout));
}

// Opens a stack that has a page for each slice. Each page has at least `samples` channels.
SharedVolume open_pages(std::vector<TiffSlice> slices, const Stack& pages, std::size_t samples,
                        VolumeInfo info, VolumeIdentity identity) {
  VoxelLayout layout{.frames = frames_of(pages, samples)};
  const std::size_t depth = info.size.z;
  const std::size_t channels = layout.frames.length(Stack::Kind::channel);
  const std::size_t parts = slices.size() * samples;
  // Each stream has its own copy of this function, and so its own open file.
  auto open_slice = [=, all = std::make_shared<const std::vector<TiffSlice>>(std::move(slices)),
                     file = std::shared_ptr<TiffFile>()](std::size_t part) mutable {
    const std::size_t channel = part / depth % channels;
    const TiffSlice& slice =
        (*all)[pages.index_of({channel / samples, part / depth / channels}, part % depth)];
    if (!file || file->file().path() != slice.path) file = std::make_shared<TiffFile>(slice.path);
    return TiffFile::read_page(file, slice.directory_offset, static_cast<std::uint16_t>(channel % samples));
  };
  const Bytes slice_size = voxel_count(info.size) / depth * size_of(info.type);
  if (saturating_product(slice_size, parts) == impossible_size)
    throw damaged_file(info.name, "no file could hold so many voxels");
  layout.open = [=, name = info.name] { return joined(name, parts, slice_size, open_slice); };
  return open_stored_volume(std::move(info), std::move(identity), std::move(layout));
}

}  // namespace

SharedVolume open_tiff_stack(const std::filesystem::path& file_or_folder,
                             const VolumeFileOptions& /*options*/) {
  const bool is_folder = std::filesystem::is_directory(file_or_folder);
  VolumeIdentity identity;
  std::vector<TiffSlice> slices;
  TiffPage first;
  for (const std::filesystem::path& path :
       is_folder ? tiff_files_in(file_or_folder) : std::vector{file_or_folder}) {
    TiffFile file(path);
    identity.files.emplace_back(path);
    for (const TiffPage& page : file.pages()) {
      if (slices.empty()) first = page;
      if (page.width != first.width || page.height != first.height || page.type != first.type) {
        throw format_error(
            path, "has a slice of {}x{} {} where the first is {}x{} {}. Keep only the slices of one stack.",
            page.width, page.height, to_string(page.type), first.width, first.height, to_string(first.type));
      }
      first.channels = std::min(first.channels, page.channels);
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
  VolumeInfo info{.name = file_or_folder.string(),
                  .type = first.type,
                  .spacing = description.spacing,
                  .length_unit = description.length_unit};
  if (first.no_data && declare_missing(*first.no_data, info))
    info.notes.push_back(fmt::format("The file declares {} to mark missing voxels.", *first.no_data));
  const bool is_run = !is_folder && slices.size() == 1 && description.run_length > 1;
  const std::uint64_t count = is_run ? description.run_length : slices.size();
  // A description that does not account for exactly these slices may be of a larger set, and is not followed.
  const Stack pages =
      description.pages.count() == count ? description.pages : Stack{{{Stack::Kind::z, count}}};
  const auto depth = static_cast<std::int64_t>(pages.length(Stack::Kind::z));
  info.size = checked_size(file_or_folder, std::array<std::int64_t, 3>{first.width, first.height, depth});
  return is_run ? open_run_of_slices(first, pages, std::move(info), std::move(identity))
                : open_pages(std::move(slices), pages, first.channels, std::move(info), std::move(identity));
}

}  // namespace tandem::io
