#pragma once

#include <functional>
#include <optional>

#include <tandem/core/detail/temporary_file.hpp>
#include <tandem/io/detail/file.hpp>
#include <tandem/io/pyramid_options.hpp>
#include <tandem/io/volume_source.hpp>

namespace tandem::io {

/// The folder in which pyramids are built and kept.
std::filesystem::path cache_folder(const PyramidOptions& options);

/// Creates a file in `folder` that has no name. Throws if that is unwritable or has no room for `size` bytes.
SharedFile create_unnamed(const std::filesystem::path& folder, Bytes size);

/// The place of one channel and time step of a volume in the cache of pyramids.
///
/// An entry holds its contents, a list of the files that they were made from, and a checksum of the contents
/// and of their description. So one comparison finds both a stale entry and a corrupt one, and the list tells
/// a later run whether the entry is still of use.
class CacheEntry {
 public:
  /// Told how many more bytes have been hashed. It may throw, to stop.
  using Advance = std::function<void(Bytes)>;

  /// `description` is all that the `size` bytes of contents depend on, beside `identity`.
  CacheEntry(const PyramidOptions& options, const VolumeIdentity& identity, VolumeSelection selection,
             std::string_view description, Bytes size);

  /// The entry, if it is there and right.
  SharedFile find(const Advance& advance) const;
  /// The file for the entry's contents. It has a temporary name if it is `to_keep` and within the limit.
  SharedFile create(bool to_keep);
  /// Seals what `create` made and gives it the entry's name, removing old entries to stay within the limit.
  /// Does nothing if it cannot, since a cache only saves time.
  void keep(const File& built, const Advance& advance);
  /// Of the whole entry.
  Bytes whole_size() const;

 private:
  /// A full disk loses now what `keep` would remove, if this makes enough room.
  void make_room() const;
  /// All that follows the contents of `file` in a good entry.
  std::string trailer_of(const File& file, const Advance& advance) const;
  /// Removes the oldest entries until this one is within the limit; none, if that frees less than `least`.
  void evict(Bytes least) const;

  std::filesystem::path path_;
  std::string description_;
  std::string sources_;
  Bytes size_;
  Bytes limit_;
  std::optional<TemporaryFile> unfinished_;
};

}  // namespace tandem::io
