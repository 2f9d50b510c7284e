#pragma once

#include <filesystem>

#include "probe/protocol.hpp"

namespace tandem::detail {

/// One file a record, so that programs which start together never write the same one in part.
/// Nothing here throws: a cache that is damaged, or cannot be written, is a miss.
class VerdictCache {
 public:
  /// An empty path is the default place.
  explicit VerdictCache(const std::filesystem::path& directory);

  /// A record of failure counts for a day, since its cause may have been mended without a new version.
  std::optional<CacheRecord> find(const std::string& key) const;
  /// Sets its time of writing, unless it has one.
  void store(CacheRecord record) const;
  /// False if the record is still there.
  bool remove(const std::string& key) const;

 private:
  std::filesystem::path file_for(const std::string& key) const;

  std::filesystem::path directory_;
};

}  // namespace tandem::detail
