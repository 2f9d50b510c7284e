#pragma once

#include <functional>

#include <tandem/io/volume_pyramid.hpp>

#include "volumes/byte_stream.hpp"

namespace tandem::io {

/// One volume's place in the cache of pyramids. An entry is its contents followed by a seal: a hash of the
/// contents and of the identity of what they were made from. So one comparison finds both stale and corrupt.
class CacheEntry {
 public:
  /// Told how many more bytes have been hashed. It may throw, to stop.
  using Advance = std::function<void(Bytes)>;

  CacheEntry(const PyramidOptions& options, const std::filesystem::path& volume, std::string identity,
             Bytes size);

  /// The entry, if it is there and right.
  SharedFile find(const Advance& advance) const;
  /// An unnamed file to build in: in the cache, or elsewhere if that is full or unwritable. For one that is
  /// `to_keep`, a full disk loses now what `keep` would remove, if that makes enough room.
  SharedFile create(bool to_keep) const;
  /// Seals `built` and gives it the entry's name, removing old entries to stay within the limit. Does nothing
  /// if it cannot, since a cache only saves time.
  void keep(const File& built, const Advance& advance) const;

 private:
  std::uint64_t seal_of(const File& file, const Advance& advance) const;
  Bytes sealed_size() const { return size_ + sizeof(std::uint64_t); }
  /// Removes the oldest entries until this one is within the limit; none, if that frees less than `least`.
  void evict(Bytes least) const;

  std::filesystem::path path_;
  std::string identity_;
  Bytes size_;
  Bytes limit_;
};

}  // namespace tandem::io
