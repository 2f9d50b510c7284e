#include "common/chunk_cache.hpp"

#include <algorithm>
#include <utility>

#include <tandem/core/detail/temporary_file.hpp>
#include <tandem/io/detail/cache_folder.hpp>

namespace tandem::formats {

std::optional<ChunkCache::Chunk> ChunkCache::get(std::uint64_t number, bool waits,
                                                 const std::filesystem::path& cache_directory,
                                                 const std::function<ByteBuffer()>& decode) {
  std::unique_lock lock(mutex_);
  Entry& entry = entries_[number];
  if (entry.is_decoding && !waits) return std::nullopt;
  decoded_.wait(lock, [&] { return !entry.is_decoding; });
  if (entry.chunk.bytes) uses_.splice(uses_.begin(), uses_, entry.use);
  if (entry.chunk.bytes || entry.chunk.file || entry.is_absent) return entry.chunk;

  entry.is_decoding = true;
  const bool is_thrashing = ++entry.decodes >= 3;
  lock.unlock();
  Chunk chunk;
  std::exception_ptr failure;
  try {
    if (ByteBuffer bytes = decode(); bytes.size() > 0)
      chunk.bytes = std::make_shared<ByteBuffer>(std::move(bytes));
    if (chunk.bytes && is_thrashing) spill(chunk, cache_directory);
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  entry.is_decoding = false;
  decoded_.notify_all();
  if (failure) std::rethrow_exception(failure);
  entry.chunk = chunk;
  entry.is_absent = !chunk.bytes;
  if (chunk.bytes) keep_in_memory(entry);
  return chunk;
}

void ChunkCache::keep_in_memory(Entry& entry) {
  entry.use = uses_.insert(uses_.begin(), &entry);
  held_ += entry.chunk.bytes->size();
  if (entry.decodes > 1) capacity_ = std::min(capacity_ + entry.chunk.bytes->size(), most_);
  for (; held_ > capacity_ && uses_.size() > 2; uses_.pop_back()) {
    held_ -= uses_.back()->chunk.bytes->size();
    uses_.back()->chunk.bytes.reset();
  }
}

void ChunkCache::spill(Chunk& chunk, const std::filesystem::path& cache_directory) {
  const std::scoped_lock lock(spill_mutex_);
  if (!spill_limit_) {
    const std::filesystem::path folder = io::cache_folder({.cache_directory = cache_directory});
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    TemporaryFile file(folder, TemporaryFile::owner_only, failure);
    if (!failure) spill_file_ = std::make_shared<io::File>(file.take_descriptor(), folder);
    // The other half is left for the volume's pyramid, and for everything else.
    const Bytes available = spill_file_ ? std::filesystem::space(folder, failure).available : 0;
    spill_limit_ = failure ? 0 : available / 2;
  }
  if (spilled_ + chunk.bytes->size() > *spill_limit_) return;
  try {
    spill_file_->write(spilled_, chunk.bytes->span());
  } catch (const Error&) {
    spill_limit_ = 0;
    return;
  }
  chunk.file = spill_file_;
  chunk.offset = std::exchange(spilled_, spilled_ + chunk.bytes->size());
}

}  // namespace tandem::formats
