#pragma once

#include <filesystem>

#include "probe/protocol.hpp"

namespace tandem::detail {

/// Keeps verdicts on disk, each in its own file, so that programs which start together cannot damage each
/// other's. Nothing here throws: a cache that is damaged, or cannot be written, counts as a miss.
class VerdictCache {
 public:
  /// An empty path chooses the default folder.
  explicit VerdictCache(const std::filesystem::path& directory);

  /// Returns the record under `key`. A record of failure expires after a day, since its cause may have been
  /// fixed with no change of driver version.
  std::optional<CacheRecord> find(const std::string& key) const;
  /// Writes a record, and sets its time of writing unless it has one.
  void store(CacheRecord record) const;
  /// Removes a record. Returns false if it is still there.
  bool remove(const std::string& key) const;

 private:
  std::filesystem::path file_for(const std::string& key) const;

  std::filesystem::path directory_;
};

}  // namespace tandem::detail
