#pragma once

#include <bit>
#include <functional>

#include <tandem/io/detail/byte_stream.hpp>
#include <tandem/io/detail/format_table.hpp>

namespace tandem::io {

/// The axes along which a file stacks its slices or whole volumes, the fastest first. A kind of axis may come
/// more than once, and then the first counts fastest.
struct Stack {
  enum class Kind { z, channel, time };
  struct Axis {
    Kind kind;
    std::uint64_t length;
  };
  std::vector<Axis> axes;

  /// The product of the lengths of one kind, or of all. Both stop at `impossible_size`.
  std::uint64_t length(Kind kind) const;
  std::uint64_t count() const;
  /// How many slices or volumes come before the one with these coordinates.
  std::uint64_t index_of(VolumeSelection selection, std::uint64_t z = 0) const;
};

/// How a file's voxels follow one another, once they are decoded. A frame is one whole volume.
struct VoxelLayout {
  std::endian order = std::endian::native;
  /// How many channels lie side by side in each voxel. They count faster than the channels of `frames`.
  std::uint64_t interleaved = 1;
  Stack frames;
  /// This is set if all the frames lie in one file as they are, from `offset`.
  SharedFile file;
  Bytes offset = 0;
  /// Otherwise this opens a stream that decodes them, from the first.
  std::function<Stream()> open;
};

/// The source for voxels that are laid out so. It sets the channels and times of `info`, and the name of
/// `identity`.
SharedVolume open_stored_volume(VolumeInfo info, VolumeIdentity identity, VoxelLayout layout);

}  // namespace tandem::io
