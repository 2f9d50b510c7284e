#include "volumes/tiff_planes.hpp"

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>

namespace tandem::io {
namespace {

// The frames of a stack in the order in which they are decoded here: channels first, then time steps.
Stack frames_of(const Stack& stack, std::uint64_t samples) {
  return {{{Stack::Kind::channel, samples * stack.length(Stack::Kind::channel)},
           {Stack::Kind::time, stack.length(Stack::Kind::time)}}};
}

void describe_pixels(const TiffPage& page, std::uint64_t depth, VolumeInfo& info) {
  const auto slices = static_cast<std::int64_t>(std::min(depth, gib));
  info.size = checked_size(info.name, std::array<std::int64_t, 3>{page.width, page.height, slices});
  info.type = page.type;
  info.rows_run_down = true;
  if (page.is_rgb && info.channel_names.size() < page.channels)
    info.channel_names = color_channel_names(page.channels);
  if (page.no_data && declare_missing(*page.no_data * info.slope + info.intercept, info))
    info.notes.push_back(fmt::format("The file declares {} to mark missing voxels.", *page.no_data));
}

}  // namespace

std::uint32_t TiffPlanes::add_file(const std::filesystem::path& path) {
  files.push_back(path);
  return static_cast<std::uint32_t>(files.size() - 1);
}

TiffPlane TiffPlanes::take(std::uint32_t file, const TiffPage& page) {
  if (!first_) first_ = page;
  if (page.width != first_->width || page.height != first_->height || page.type != first_->type) {
    throw format_error(files[file],
                       "has a slice of {}x{} {} where the first is {}x{} {}. Copy the slices of one stack to "
                       "a place of their own.",
                       page.width, page.height, to_string(page.type), first_->width, first_->height,
                       to_string(first_->type));
  }
  first_->channels = std::min(first_->channels, page.channels);
  if (!first_->no_data) first_->no_data = page.no_data;
  if (page.no_data && page.no_data != first_->no_data) {
    throw format_error(files[file],
                       "declares another value to be missing than an earlier slice does. Give all the "
                       "slices one, as with `gdalwarp -dstnodata`.");
  }
  return {.file = file, .directory_offset = page.directory_offset};
}

void TiffPlanes::append(std::uint32_t file, const TiffPage& page) {
  if (planes.size() + page.depth > most_tiff_planes)
    throw over_limit(files[file], "more than {} planes", most_tiff_planes);
  for (TiffPlane plane = take(file, page); plane.z < page.depth; ++plane.z) planes.push_back(plane);
}

SharedVolume TiffPlanes::open(const Stack& stack, VolumeInfo info, bool samples_are_slices) && {
  const std::size_t samples = samples_are_slices ? 1 : first_->channels;
  const std::size_t depth = samples_are_slices ? first_->channels : stack.length(Stack::Kind::z);
  describe_pixels(*first_, depth, info);
  VolumeIdentity identity;
  for (const std::filesystem::path& path : files) identity.files.emplace_back(path);
  VoxelLayout layout{.frames = frames_of(stack, samples)};
  const std::size_t channels = layout.frames.length(Stack::Kind::channel);
  const std::size_t parts = planes.size() * first_->channels;
  // Each thread has its own copy of this function, and so its own open file.
  const auto open_slice = [=, all = std::make_shared<const TiffPlanes>(std::move(*this)),
                           file = std::shared_ptr<TiffFile>()](std::size_t part) mutable {
    const std::size_t channel = part / depth % channels;
    const TiffPlane& plane =
        all->planes[stack.index_of({channel / samples, part / depth / channels}, part % depth)];
    const std::filesystem::path& path = all->files[plane.file];
    if (plane.directory_offset == 0) return zero_stream(path);
    if (!file || file->file().path() != path) file = std::make_shared<TiffFile>(path);
    const std::size_t sample = samples_are_slices ? part : channel % samples;
    return TiffFile::read_page(file, plane.directory_offset, static_cast<std::uint16_t>(sample), plane.z);
  };
  const Bytes slice_size = voxel_count(info.size) / depth * size_of(info.type);
  if (saturating_product(slice_size, parts) == impossible_size)
    throw damaged_file(info.name, "no file could hold so many voxels");
  layout.open = [=, name = info.name] {
    return joined_in_parallel(name, parts, slice_size, depth, open_slice);
  };
  return open_stored_volume(std::move(info), std::move(identity), std::move(layout));
}

SharedVolume open_run_of_slices(const TiffPage& page, const Stack& stack, VolumeInfo info) {
  describe_pixels(page, stack.length(Stack::Kind::z), info);
  VolumeIdentity identity{.files = {VolumeIdentity::File(info.name)}};
  const auto file = std::make_shared<const File>(info.name);
  const Bytes slice_size =
      saturating_product(Bytes{page.width} * page.height * size_of(page.type), page.channels);
  file->require(page.data_offset, saturating_product(slice_size, stack.count()),
                fmt::format("{} slices", stack.count()));
  VoxelLayout layout{.order = TiffFile(info.name).is_big_endian() ? std::endian::big : std::endian::little,
                     .interleaved = page.channels,
                     .frames = frames_of(stack, 1),
                     .offset = page.data_offset};
  const std::size_t depth = info.size.z;
  const std::size_t channels = stack.length(Stack::Kind::channel);
  // If z is the fastest axis and there is one channel, the file already has the frames in that order.
  if (channels == 1 && stack.index_of({}, depth - 1) == depth - 1) layout.file = file;
  layout.open = [=, offset = page.data_offset] {
    return joined(file->path(), stack.count(), slice_size, [=](std::size_t part) {
      const std::size_t frame = part / depth;
      return file_stream(
          file, offset + slice_size * stack.index_of({frame % channels, frame / channels}, part % depth));
    });
  };
  return open_stored_volume(std::move(info), std::move(identity), std::move(layout));
}

}  // namespace tandem::io
