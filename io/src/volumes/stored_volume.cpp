// The VolumeSource behind all the formats of this library.

#include <tandem/io/detail/stored_volume.hpp>

#include <cmath>
#include <list>
#include <map>
#include <mutex>
#include <utility>

#include <tandem/io/detail/cache_folder.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include "sources/packed_voxels.hpp"

namespace tandem::io {
namespace {

class StoredVolume final : public VolumeSource {
 public:
  StoredVolume(VolumeInfo info, VolumeIdentity identity, VoxelLayout layout)
      : VolumeSource(std::move(info), std::move(identity)),
        layout_(std::move(layout)),
        voxel_size_(size_of(this->info().type) * layout_.interleaved),
        frame_size_(voxel_count(this->info().size) * voxel_size_) {}

 private:
  // An open stream, and how many bytes it has given.
  struct Cursor {
    Stream stream;
    Bytes position = 0;
  };

  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    const auto& [box, selection, level, cache_directory] = region;
    const std::size_t channel = selection.channel % layout_.interleaved;
    const Bytes frame =
        frame_size_ * layout_.frames.index_of({selection.channel / layout_.interleaved, selection.time});
    if (layout_.file) return read_in_place(layout_.file, layout_.offset + frame, box, channel, voxels);

    const Bytes start = frame + voxel_index(box.min, info().size) * voxel_size_;
    std::optional<Cursor> cursor = is_run(box) && !is_unpacked(frame) ? take_cursor(start) : std::nullopt;
    if (!cursor) {
      const Bytes offset = unpack(frame, cache_folder({.cache_directory = cache_directory}));
      return read_in_place(unpacked_, offset, box, channel, voxels);
    }
    read_channel([&](std::span<std::byte> into) { cursor->stream->read(into); }, channel, voxels);
    keep_cursor({std::move(cursor->stream), start + voxel_count(box.size()) * voxel_size_});
  }

  // Whether the voxels of `box` follow one another in the file.
  bool is_run(const VoxelBox& box) const {
    return voxel_index(box.max - 1, info().size) - voxel_index(box.min, info().size) + 1 ==
           voxel_count(box.size());
  }

  // Fills `voxels` with one of the interleaved channels of the voxels that `read_next` gives.
  void read_channel(const std::function<void(std::span<std::byte>)>& read_next, std::size_t channel,
                    std::span<std::byte> voxels) const {
    if (layout_.interleaved == 1) {
      read_next(voxels);
    } else {
      with_scalar(info().type, [&]<class T>(T) {
        std::vector<std::byte> block;
        for (std::span<std::byte> rest = voxels; !rest.empty();) {
          const std::size_t count = std::min(rest.size() / sizeof(T), divide_up(64 * kib, voxel_size_));
          block.resize(count * voxel_size_);
          read_next(block);
          for (std::size_t i = 0; i < count; ++i)
            std::memcpy(&rest[i * sizeof(T)], &block[i * voxel_size_ + channel * sizeof(T)], sizeof(T));
          rest = rest.subspan(count * sizeof(T));
        }
      });
    }
    to_native_order(voxels, info().type, layout_.order);
  }

  // Reads from a frame that lies in `file` at `offset`.
  void read_in_place(const SharedFile& file, Bytes offset, const VoxelBox& box, std::size_t channel,
                     std::span<std::byte> voxels) const {
    if (layout_.interleaved == 1)
      return PackedVoxels{file, offset, info().size, info().type, layout_.order}.read(box, voxels);
    const glm::ivec3 extent = box.size();
    const std::size_t run_size = is_run(box) ? voxels.size() : extent.x * size_of(info().type);
    for (std::size_t run = 0; run < voxels.size() / run_size; ++run) {
      const glm::ivec3 first = box.min + glm::ivec3(0, run % extent.y, run / extent.y);
      Bytes at = offset + voxel_index(first, info().size) * voxel_size_;
      read_channel([&](std::span<std::byte> into) { file->read(std::exchange(at, at + into.size()), into); },
                   channel, voxels.subspan(run * run_size, run_size));
    }
  }

  // Returns a stream that stands at `position`, if that starts a frame or an earlier read ended there. A
  // stream that is in the middle of another frame is left for the reader that will go on with it.
  std::optional<Cursor> take_cursor(Bytes position) const {
    const bool starts_frame = position % frame_size_ == 0;
    Cursor cursor;
    {
      const std::scoped_lock lock(cursors_mutex_);
      auto nearest = cursors_.end();
      for (auto other = cursors_.begin(); other != cursors_.end(); ++other) {
        const bool can_skip =
            starts_frame && other->position < position && other->position % frame_size_ == 0;
        if (other->position != position && !can_skip) continue;
        if (nearest == cursors_.end() || other->position > nearest->position) nearest = other;
      }
      if (nearest != cursors_.end()) {
        cursor = std::move(*nearest);
        cursors_.erase(nearest);
      } else if (!starts_frame) {
        return std::nullopt;
      }
    }
    if (!cursor.stream) cursor.stream = layout_.open();
    cursor.stream->skip(position - cursor.position);
    return Cursor{std::move(cursor.stream), position};
  }

  // Keeping the stream lets the next read go on from here, so time steps in order are decoded only once.
  void keep_cursor(Cursor cursor) const {
    constexpr std::size_t most_cursors = 16;
    if (cursor.position == frame_size_ * layout_.frames.count()) return;
    const std::scoped_lock lock(cursors_mutex_);
    cursors_.push_front(std::move(cursor));
    if (cursors_.size() > most_cursors) cursors_.pop_back();
  }

  bool is_unpacked(Bytes frame) const {
    const std::scoped_lock lock(unpacked_mutex_);
    return unpacked_frames_.contains(frame);
  }

  // Returns where `unpacked_` holds the frame which starts at byte `frame` of the stream.
  Bytes unpack(Bytes frame, const std::filesystem::path& folder) const {
    const std::scoped_lock lock(unpacked_mutex_);
    if (unpacked_frames_.contains(frame)) return unpacked_frames_.at(frame);
    if (!unpacked_) unpacked_ = create_unnamed(folder, frame_size_);
    const Bytes offset = unpacked_frames_.size() * frame_size_;
    if (const std::error_code failure = unpacked_->reserve(offset, frame_size_))
      throw no_room_error(folder, frame_size_, failure);
    Stream stream = take_cursor(frame).value().stream;
    std::vector<std::byte> block;
    for (Bytes done = 0; done < frame_size_; done += block.size()) {
      block.resize(std::min(mib, frame_size_ - done));
      stream->read(block);
      unpacked_->write(offset + done, block);
    }
    keep_cursor({std::move(stream), frame + frame_size_});
    unpacked_frames_.emplace(frame, offset);
    return offset;
  }

  VoxelLayout layout_;
  Bytes voxel_size_;  // With all of its interleaved channels.
  Bytes frame_size_;
  mutable std::mutex cursors_mutex_;
  mutable std::list<Cursor> cursors_;
  mutable std::mutex unpacked_mutex_;
  mutable SharedFile unpacked_;
  mutable std::map<Bytes, Bytes> unpacked_frames_;
};

}  // namespace

std::uint64_t Stack::length(Kind kind) const {
  std::uint64_t product = 1;
  for (const Axis& axis : axes) product = saturating_product(product, axis.kind == kind ? axis.length : 1);
  return product;
}

std::uint64_t Stack::count() const {
  return saturating_product(saturating_product(length(Kind::z), length(Kind::channel)), length(Kind::time));
}

std::uint64_t Stack::index_of(VolumeSelection selection, std::uint64_t z) const {
  std::array<std::uint64_t, 3> coordinates = {z, selection.channel, selection.time};
  std::uint64_t index = 0;
  std::uint64_t stride = 1;
  for (const auto& [kind, length] : axes) {
    std::uint64_t& coordinate = coordinates[static_cast<std::size_t>(kind)];
    index += coordinate % length * stride;
    coordinate /= length;
    stride *= length;
  }
  return index;
}

SharedVolume open_stored_volume(VolumeInfo info, VolumeIdentity identity, VoxelLayout layout) {
  if (layout.interleaved > mib / size_of(info.type))
    throw over_limit(info.name, "a voxel of more than {}", format_bytes(mib));
  info.channels = layout.interleaved * layout.frames.length(Stack::Kind::channel);
  info.time_steps = layout.frames.length(Stack::Kind::time);
  // Reading one of several interleaved channels again and again would cost more than copying it once.
  info.is_sequential = !layout.file || layout.interleaved > 1;
  if (info.channel_names.size() != info.channels) info.channel_names.clear();
  if (!std::isfinite(info.origin.x + info.origin.y + info.origin.z)) info.origin = {};
  std::error_code unresolved;
  identity.name = std::filesystem::weakly_canonical(info.name, unresolved).string();
  return std::make_shared<StoredVolume>(std::move(info), std::move(identity), std::move(layout));
}

}  // namespace tandem::io
