#pragma once

#include <functional>
#include <optional>

#include <tandem/core/detail/temporary_file.hpp>
#include <tandem/io/detail/volume_pyramid.hpp>

#include "volumes/voxel_data.hpp"

namespace tandem::io {

/// One volume's place in the cache of pyramids. An entry is its contents, a list of the files that they were
/// made from, and a seal: a hash of the contents and of their identity. So one comparison finds both stale
/// and corrupt, and the list tells a later run whether the entry is still of use.
class CacheEntry {
 public:
  /// Told how many more bytes have been hashed. It may throw, to stop.
  using Advance = std::function<void(Bytes)>;

  CacheEntry(const PyramidOptions& options, const VolumeFile& volume, std::string identity, Bytes size);

  /// The entry, if it is there and right.
  SharedFile find(const Advance& advance) const;
  /// A file in the cache for `size` bytes, which has no name. Throws if the cache is full or unwritable.
  SharedFile create_unnamed(Bytes size) const;
  /// The file for the entry's contents. It has a temporary name if it is `to_keep` and within the limit.
  SharedFile create(bool to_keep);
  /// Seals what `create` made and gives it the entry's name, removing old entries to stay within the limit.
  /// Does nothing if it cannot, since a cache only saves time.
  void keep(const File& built, const Advance& advance);
  /// Of the whole entry.
  Bytes sealed_size() const;

 private:
  /// A full disk loses now what `keep` would remove, if this makes enough room.
  void make_room() const;
  TemporaryFile create_temporary(Bytes size) const;
  /// All that follows the contents of `file` in a good entry.
  std::string trailer_of(const File& file, const Advance& advance) const;
  /// Removes the oldest entries until this one is within the limit; none, if that frees less than `least`.
  void evict(Bytes least) const;

  std::filesystem::path path_;
  std::string identity_;
  std::string sources_;
  Bytes size_;
  Bytes limit_;
  std::optional<TemporaryFile> unsealed_;
};

}  // namespace tandem::io
