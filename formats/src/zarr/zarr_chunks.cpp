#include "zarr/zarr_chunks.hpp"

#include <fmt/ranges.h>

#include <mutex>
#include <set>

#include <tandem/io/detail/scalars.hpp>

namespace tandem::formats {
namespace {

ByteBuffer read_bytes(const io::File& file, Bytes offset, Bytes size) {
  ByteBuffer bytes(size);
  file.read(offset, bytes.span());
  return bytes;
}

class ZarrChunks {
 public:
  explicit ZarrChunks(ZarrArray array) : array_(std::move(array)) {}

  ByteBuffer read(Extents place) {
    std::uint64_t index_in_shard = 0;
    for (std::size_t axis = 0; array_.sharding && axis < place.size(); ++axis) {
      const std::uint64_t chunks = array_.sharding->chunks[axis];
      index_in_shard = index_in_shard * chunks + place[axis] % chunks;
      place[axis] /= chunks;
    }
    const std::filesystem::path path =
        array_.grid.path / fmt::format("{}{}", array_.key_prefix, fmt::join(place, array_.key_separator));
    // A link whose target is gone, as in a git-annex store that was not fetched, is no absent chunk.
    std::error_code failure;
    if (symlink_status(path, failure).type() == std::filesystem::file_type::not_found) return {};
    const io::File file(path);
    const auto [offset, size] =
        array_.sharding ? find_in_shard(file, index_in_shard) : ByteRange{0, file.size()};
    if (offset == io::impossible_size && size == io::impossible_size) return {};
    file.require(offset, size, "its chunks");
    const Bytes unpacked_size = array_.grid.chunk_size();
    ByteBuffer chunk = size > 2 * unpacked_size + kib ? ByteBuffer()
                                                      : unpack(read_bytes(file, offset, size), array_.codecs,
                                                               unpacked_size, size_of(array_.type));
    if (chunk.size() == 0)
      throw io::damaged_file(path, "it is cut, or does not unpack to a chunk of {} bytes", unpacked_size);
    return chunk;
  }

 private:
  struct ByteRange {
    Bytes offset;
    Bytes size;
  };

  // The index has a ByteRange for each chunk, with all bits set for an absent one.
  ByteRange find_in_shard(const io::File& file, std::uint64_t chunk) {
    const ZarrSharding& sharding = *array_.sharding;
    const Bytes entries_size = element_count(sharding.chunks) * sizeof(ByteRange);
    const Bytes index_size = entries_size + 4 * sharding.index_codecs.size();
    file.require(0, index_size, "the index of its chunks");
    const Bytes start = sharding.has_index_first ? 0 : file.size() - index_size;
    if (const std::scoped_lock lock(mutex_); !checked_shards_.contains(file.path())) {
      if (unpack(read_bytes(file, start, index_size), sharding.index_codecs, entries_size, 8).size() == 0)
        throw io::damaged_file(file.path(), "it is cut, or the index of its chunks fails its checksum");
      checked_shards_.insert(file.path());
    }
    const ByteBuffer entry = read_bytes(file, start + chunk * sizeof(ByteRange), sizeof(ByteRange));
    return {io::load<Bytes>(entry.data(), sharding.index_order),
            io::load<Bytes>(entry.data() + 8, sharding.index_order)};
  }

  ZarrArray array_;
  std::mutex mutex_;
  std::set<std::filesystem::path> checked_shards_;
};

}  // namespace

OpenArray open_zarr_array(const ZarrArray& array) {
  constexpr std::uint64_t most_files = 200'000;
  const std::filesystem::path& folder = array.grid.path;
  VolumeIdentity identity;
  std::uint64_t files = 0;
  std::size_t version = 0;
  std::error_code failure;
  for (std::filesystem::recursive_directory_iterator entry(folder, failure), end;
       !failure && entry != end && files < most_files; entry.increment(failure)) {
    std::error_code gone;
    if (!entry->is_regular_file(gone)) continue;
    const std::string name = entry->path().filename().string();
    if (name == ".zarray" || name == "zarr.json") identity.files.emplace_back(entry->path());
    files += name.starts_with(".z") || name == "zarr.json" ? 0 : 1;
    version += std::hash<std::string>()(
        fmt::format("{} {} {}", entry->path().lexically_relative(folder).string(), entry->file_size(gone),
                    entry->last_write_time(gone).time_since_epoch().count()));
  }
  if (files < most_files) {
    array.grid.check_stored(files * (array.sharding ? element_count(array.sharding->chunks) : 1));
    identity.name = weakly_canonical(folder, failure).string();
    identity.version = std::to_string(version);
  }
  const auto chunks = std::make_shared<ZarrChunks>(array);
  return {array_of_chunks(array.grid, [chunks](const Extents& place) { return chunks->read(place); }),
          identity};
}

}  // namespace tandem::formats
