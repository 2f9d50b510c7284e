#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "common/stored_array.hpp"

namespace tandem::formats {

/// Keeps the decoded chunks that were used last, for any number of threads.
///
/// Slices and bricks can cut through more chunks than fit in memory, and would then decode each chunk over
/// and over. So a chunk that is decoded for the third time also goes to a file without a name in the cache
/// folder. One or two passes over an array write nothing.
class ChunkCache {
 public:
  /// A chunk is in memory or in a file, or else it is absent from its array.
  struct Chunk {
    std::shared_ptr<const ByteBuffer> bytes;
    io::SharedFile file;
    Bytes offset = 0;
  };

  /// It starts with an eighth of `most` bytes, and takes more only for chunks that are asked for again.
  explicit ChunkCache(Bytes most) : most_(most), capacity_(most / 8) {}

  /// Returns chunk `number`, and calls `decode` if it is not kept. If another thread is decoding it, this
  /// either `waits` or returns nothing. The file goes to the `cache_directory` of the call that first needs
  /// it.
  std::optional<Chunk> get(std::uint64_t number, bool waits, const std::filesystem::path& cache_directory,
                           const std::function<ByteBuffer()>& decode);

 private:
  struct Entry {
    Chunk chunk;
    int decodes = 0;
    bool is_decoding = false;
    bool is_absent = false;
    std::list<Entry*>::iterator use;
  };

  /// Gives `chunk` a copy on disk. Without room there it does nothing, as a cache only saves time.
  void spill(Chunk& chunk, const std::filesystem::path& cache_directory);
  void keep_in_memory(Entry& entry);

  const Bytes most_;
  Bytes capacity_;
  std::mutex mutex_;
  std::condition_variable decoded_;
  std::unordered_map<std::uint64_t, Entry> entries_;
  /// The entries that are in memory, the most recently used first.
  std::list<Entry*> uses_;
  Bytes held_ = 0;

  std::mutex spill_mutex_;
  io::SharedFile spill_file_;
  std::optional<Bytes> spill_limit_;
  Bytes spilled_ = 0;
};

}  // namespace tandem::formats
