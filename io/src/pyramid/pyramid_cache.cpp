#include "pyramid/pyramid_cache.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/parallel.hpp>
#include <tandem/core/detail/paths.hpp>
#include <tandem/core/stop_scope.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem {
namespace io {
namespace {

namespace fs = std::filesystem;

// The last bytes of an entry. Before them come the path and the fingerprint of each source file, each ended
// by a zero byte.
struct EntryFooter {
  std::uint64_t sources_size;
  std::uint64_t checksum;
  std::array<char, 8> version = {'l', 'a', 'y', 'o', 'u', 't', ' ', '4'};
};

// The folder may be the user's own, so only what is named exactly as an entry counts as one.
std::vector<fs::path> entries_in(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    const std::string stem = entry.path().stem().string();
    if (entry.path().extension() == ".pyramid" && stem.size() == 16 &&
        stem.find_first_not_of("0123456789abcdef") == std::string::npos)
      entries.push_back(entry.path());
  }
  return entries;
}

bool has_its_sources(const fs::path& entry) {
  try {
    const File file(entry);
    if (file.size() < sizeof(EntryFooter)) return false;
    const Bytes end = file.size() - sizeof(EntryFooter);
    const auto footer = load<EntryFooter>(file.read_some(end, sizeof(EntryFooter)).data());
    if (footer.version != EntryFooter().version || footer.sources_size > std::min(end, gib)) return false;
    const std::string list = file.read_some(end - footer.sources_size, footer.sources_size);
    const std::vector<std::string_view> words = split(list, {"\0", 1});
    for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
      if (File(words[i]).fingerprint() != words[i + 1]) return false;
    }
    return true;
  } catch (const Error&) {
    StopScope::throw_if_stopped();
    return false;
  }
}

void create_folder(const fs::path& folder, std::error_code& failure) {
  if (fs::create_directories(folder, failure)) fs::permissions(folder, fs::perms::owner_all, failure);
}

// The file keeps its temporary name for as long as that part of the result lives.
std::pair<TemporaryFile, SharedFile> create_temporary(const fs::path& folder, Bytes size, Bytes beside) {
  std::error_code failure;
  create_folder(folder, failure);
  if (!failure && fs::space(folder, failure).available < size)
    failure = std::make_error_code(std::errc::no_space_on_device);
  if (failure) throw no_room_error(folder, size + beside, failure);
  TemporaryFile temporary(folder, TemporaryFile::owner_only, failure);
  if (failure) throw no_room_error(folder, size + beside, failure);
  auto file = std::make_shared<const File>(temporary.take_descriptor(), folder);
  failure = file->reserve(0, size);
  if (failure) throw no_room_error(folder, size + beside, failure);
  return {std::move(temporary), std::move(file)};
}

}  // namespace

Error no_room_error(const fs::path& folder, Bytes size, std::error_code cause) {
  return file_error(fmt::format("build {} of a volume's pyramid in", format_bytes(size)), folder,
                    cause.default_error_condition().value(),
                    "Name a writable folder with room for it, by --cache-dir or XDG_CACHE_HOME.");
}

fs::path cache_folder(const PyramidOptions& options) {
  return options.cache_directory.empty() ? cache_directory() / "volumes" : options.cache_directory;
}

SharedFile create_unnamed(const fs::path& folder, Bytes size, Bytes beside) {
  return create_temporary(folder, size, beside).second;
}

CacheEntry::CacheEntry(const PyramidOptions& options, const VolumeIdentity& identity,
                       VolumeSelection selection, std::string_view description, Bytes size)
    : size_(size), limit_(options.cache_limit) {
  // The version is no part of the file's name, so that a changed volume replaces its old pyramid.
  const std::string key = fmt::format("{} {} {} {}{}", selection.channel, selection.time,
                                      identity.name.size(), identity.name, identity.part);
  path_ = cache_folder(options) / fmt::format("{:016x}.pyramid", XXH3_64bits(key.data(), key.size()));
  description_ = fmt::format("{}\n{}\n{}", key, description, identity.version);
  for (const auto& [path, fingerprint] : identity.files)
    sources_ += path.string() + '\0' + fingerprint + '\0';
}

Bytes CacheEntry::whole_size() const { return size_ + sources_.size() + sizeof(EntryFooter); }

std::string CacheEntry::trailer_of(const File& file, const Advance& advance) const {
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
  hashes.push_back(XXH3_64bits(description_.data(), description_.size()));
  const auto footer = std::bit_cast<std::array<char, sizeof(EntryFooter)>>(
      EntryFooter{sources_.size(), XXH3_64bits(hashes.data(), hashes.size() * sizeof(std::uint64_t))});
  return sources_ + std::string(footer.begin(), footer.end());
}

SharedFile CacheEntry::find(const Advance& advance) const {
  try {
    auto file = std::make_shared<const File>(path_);
    if (file->size() != whole_size() || file->read_some(size_, whole_size()) != trailer_of(*file, advance))
      return nullptr;
    std::error_code read_only;
    fs::last_write_time(path_, fs::file_time_type::clock::now(), read_only);
    return file;
  } catch (const Error&) {
    return nullptr;
  }
}

void CacheEntry::make_room() const {
  std::error_code unwritable;
  fs::remove(path_, unwritable);  // It is stale or corrupt.
  const Bytes available = fs::space(path_.parent_path(), unwritable).available;
  if (available < whole_size()) evict(whole_size() - available);
}

CacheEntry::Files CacheEntry::create(bool to_keep, Bytes copy_size) {
  const fs::path folder = path_.parent_path();
  std::error_code reported_later;
  create_folder(folder, reported_later);
  // Two runs that each took part of what they need would both fail, so they take turns, and take all or
  // nothing.
  const Descriptor lock = lock_folder(folder);
  const SharedFile copy = copy_size > 0 ? create_unnamed(folder, copy_size, whole_size()) : nullptr;
  if (!to_keep || whole_size() > limit_) return {create_unnamed(folder, whole_size(), copy_size), copy};
  make_room();
  auto [temporary, contents] = create_temporary(folder, whole_size(), copy_size);
  unfinished_.emplace(std::move(temporary));
  return {contents, copy};
}

void CacheEntry::evict(Bytes least) const {
  struct Kept {
    fs::file_time_type used;
    Bytes size;
    fs::path path;
  };
  std::vector<Kept> kept;
  std::error_code gone;  // Another program may be doing the same.
  for (const fs::path& entry : entries_in(path_.parent_path())) {
    if (entry == path_) continue;
    const Kept other{fs::last_write_time(entry, gone), fs::file_size(entry, gone), entry};
    if (!gone) kept.push_back(other);
  }
  std::ranges::sort(kept, std::greater{}, &Kept::used);
  Bytes total = whole_size();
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

void CacheEntry::keep(const File& built, const Advance& advance) {
  if (!unfinished_) return;
  try {
    const std::string trailer = trailer_of(built, advance);
    built.write(size_, std::as_bytes(std::span(trailer)));
    std::error_code failure;
    fs::rename(unfinished_->path(), path_, failure);
    if (!failure) evict(0);
  } catch (const Error&) {
    return;
  }
}

}  // namespace io

void prune_pyramid_cache(const PyramidOptions& options) {
  TemporaryFile::remove_abandoned(io::cache_folder(options));
  std::error_code gone;
  for (const std::filesystem::path& entry : io::entries_in(io::cache_folder(options))) {
    if (!io::has_its_sources(entry)) std::filesystem::remove(entry, gone);
  }
}

}  // namespace tandem
