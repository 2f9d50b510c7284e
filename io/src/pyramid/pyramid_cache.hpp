#pragma once

#include <functional>
#include <optional>

#include <tandem/core/detail/temporary_file.hpp>
#include <tandem/io/detail/cache_folder.hpp>
#include <tandem/io/volume_source.hpp>

namespace tandem::io {

/// The place of one channel and time step of a volume in the cache of pyramids.
///
/// An entry holds its contents, a list of the files that they were made from, and a checksum of the contents
/// and of their description. So one comparison finds both a stale entry and a corrupt one, and the list tells
/// a later run whether the entry is still of use.
class CacheEntry {
 public:
  /// This is told how many more bytes have been hashed. It may throw in order to stop the work.
  using Advance = std::function<void(Bytes)>;

  /// `description` is all that the `size` bytes of contents depend on, beside `identity`.
  CacheEntry(const PyramidOptions& options, const VolumeIdentity& identity, VolumeSelection selection,
             std::string_view description, Bytes size);

  /// Returns the entry if it exists and is valid, and otherwise null.
  SharedFile find(const Advance& advance) const;
  struct Files {
    SharedFile contents;
    SharedFile copy;  ///< It has no name, and is null if its size is 0.
  };
  /// Creates the file for the entry's contents and one for a copy of the volume, and reserves the room for
  /// both. The first gets a temporary name if it is `to_keep` and within the limit, and otherwise no name.
  Files create(bool to_keep, Bytes copy_size);
  /// Adds the checksum to the file that `create` made, and gives it the entry's name. Old entries are removed
  /// to stay within the limit. A failure is ignored, because a cache only saves time.
  void keep(const File& built, const Advance& advance);
  /// The size of the contents with all that follows them.
  Bytes whole_size() const;

 private:
  /// If the disk is too full, removes now the entries that `keep` would remove later, provided that this
  /// makes enough room.
  void make_room() const;
  /// Returns the bytes that follow the contents of `file` in a valid entry.
  std::string trailer_of(const File& file, const Advance& advance) const;
  /// Removes the oldest entries until this one fits within the limit. It removes none if that would free less
  /// than `least`.
  void evict(Bytes least) const;

  std::filesystem::path path_;
  std::string description_;
  std::string sources_;
  Bytes size_;
  Bytes limit_;
  std::optional<TemporaryFile> unfinished_;
};

}  // namespace tandem::io
