#include "probe/verdict_cache.hpp"

#include <fmt/format.h>

#include <ctime>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/paths.hpp>

namespace tandem::detail {

VerdictCache::VerdictCache(const std::filesystem::path& directory)
    : directory_(directory.empty() ? cache_directory() / "verdicts" : directory) {}

std::filesystem::path VerdictCache::file_for(const std::string& key) const {
  return directory_ / fmt::format("{:016x}.json", std::hash<std::string>()(key));
}

std::optional<CacheRecord> VerdictCache::find(const std::string& key) const {
  std::optional<CacheRecord> record;
  try {
    record = decode_record(read_text_file(file_for(key)));
  } catch (const Error&) {
    return std::nullopt;
  }
  if (!record || record->key != key) return std::nullopt;
  constexpr std::int64_t day = 24 * 60 * 60;
  const std::int64_t now = std::time(nullptr);
  const bool is_failure = !record->verdict.works || !record->verdict.copied_textures.empty();
  if (is_failure && (record->written < now - day || record->written > now + day)) return std::nullopt;
  return record;
}

void VerdictCache::store(CacheRecord record) const {
  if (record.written == 0) record.written = std::time(nullptr);
  std::error_code unwritable;
  std::filesystem::create_directories(directory_, unwritable);
  try {
    write_file(file_for(record.key), encode(record));
  } catch (const Error&) {
    // The older record under this key is out of date, and must not be found instead.
    remove(record.key);
  }
}

bool VerdictCache::remove(const std::string& key) const {
  std::error_code failure;
  std::filesystem::remove(file_for(key), failure);
  return !failure;
}

}  // namespace tandem::detail
