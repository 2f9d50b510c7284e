#include "pyramid/pyramid_cache.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include <tandem/core/paths.hpp>
#include <tandem/io/detail/parallel.hpp>

#include "common/scalars.hpp"

namespace tandem::io {

namespace fs = std::filesystem;

CacheEntry::CacheEntry(const PyramidOptions& options, const fs::path& volume, std::string identity,
                       Bytes size)
    : identity_(std::move(identity)), size_(size), limit_(options.cache_limit) {
  // Named for the path alone, so that a changed file replaces its old pyramid.
  std::error_code unresolved;
  const std::string name = fs::weakly_canonical(volume, unresolved).string();
  path_ = (options.cache_directory.empty() ? cache_directory() / "volumes" : options.cache_directory) /
          fmt::format("{:016x}.pyramid", XXH3_64bits(name.data(), name.size()));
}

std::uint64_t CacheEntry::seal_of(const File& file, const Advance& advance) const {
  constexpr Bytes part_size = 16 * mib;
  std::vector<std::uint64_t> hashes(divide_up(size_, part_size));
  run_in_parallel(hashes.size(), [&](std::size_t part) {
    std::vector<std::byte> block;
    const Bytes end = std::min(size_, (part + 1) * part_size);
    for (Bytes at = part * part_size; at < end; at += block.size()) {
      block.resize(std::min(256 * kib, end - at));
      file.read(at, block);
      hashes[part] = XXH3_64bits_withSeed(block.data(), block.size(), hashes[part]);
      advance(block.size());
    }
  });
  hashes.push_back(XXH3_64bits(identity_.data(), identity_.size()));
  return XXH3_64bits(hashes.data(), hashes.size() * sizeof(std::uint64_t));
}

SharedFile CacheEntry::find(const Advance& advance) const {
  try {
    auto file = std::make_shared<const File>(path_);
    const std::string seal = file->read_some(size_, sizeof(std::uint64_t) + 1);
    if (seal.size() != sizeof(std::uint64_t) || load<std::uint64_t>(seal.data()) != seal_of(*file, advance)) {
      return nullptr;
    }
    std::error_code read_only;
    fs::last_write_time(path_, fs::file_time_type::clock::now(), read_only);
    return file;
  } catch (const Error&) {
    return nullptr;
  }
}

SharedFile CacheEntry::create(bool to_keep) const {
  std::error_code unwritable;
  fs::create_directories(path_.parent_path(), unwritable);
  if (to_keep && sealed_size() <= limit_) {
    fs::remove(path_, unwritable);  // It is stale or corrupt.
    const Bytes available = fs::space(path_.parent_path(), unwritable).available;
    if (available < sealed_size()) evict(sealed_size() - available);
  }
  for (const fs::path& folder : {path_.parent_path(), fs::path("/var/tmp")}) {
    try {
      if (fs::space(folder, unwritable).available < sealed_size()) continue;
      return std::make_shared<const File>(File::unnamed(folder));
    } catch (const Error&) {
      continue;
    }
  }
  return std::make_shared<const File>(File::unnamed(fs::temp_directory_path(unwritable)));
}

void CacheEntry::evict(Bytes least) const {
  struct Kept {
    fs::file_time_type used;
    Bytes size;
    fs::path path;
  };
  std::vector<Kept> kept;
  std::error_code gone;  // Another program may be doing the same.
  for (const fs::directory_entry& entry : fs::directory_iterator(path_.parent_path(), gone)) {
    if (entry.path().extension() != ".pyramid" || entry.path() == path_) continue;
    const Kept other{entry.last_write_time(gone), entry.file_size(gone), entry.path()};
    if (!gone) kept.push_back(other);
  }
  std::ranges::sort(kept, std::greater{}, &Kept::used);
  Bytes total = sealed_size();
  Bytes freed = 0;
  std::vector<fs::path> surplus;
  for (const Kept& other : kept) {
    total += other.size;
    if (total <= limit_) continue;
    freed += other.size;
    surplus.push_back(other.path);
  }
  if (freed < least) return;
  for (const fs::path& path : surplus) fs::remove(path, gone);
}

void CacheEntry::keep(const File& built, const Advance& advance) const {
  if (sealed_size() > limit_) return;
  try {
    const std::uint64_t seal = seal_of(built, advance);
    built.write(size_, std::as_bytes(std::span(&seal, 1)));
    built.publish(path_);
    if (std::error_code unreadable; fs::exists(path_, unreadable)) evict(0);
  } catch (const Error&) {
    return;
  }
}

}  // namespace tandem::io
