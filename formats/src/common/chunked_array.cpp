#include <algorithm>

#include <fmt/ranges.h>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>

#include "common/chunk_cache.hpp"

namespace tandem::formats {
namespace {

class ChunkedArray final : public StoredArray {
 public:
  ChunkedArray(ChunkGrid grid, ChunkDecoder decode)
      : StoredArray(grid.shape, grid.fill.size()),
        grid_(std::move(grid)),
        chunk_counts_(grid_.chunk_counts()),
        decode_(std::move(decode)),
        // A list is read once from end to end, while slices and bricks come back to the same chunks.
        cache_(shape().size() == 1 ? 32 * mib : 512 * mib) {}

  void read(const ArrayBox& box, std::byte* to, const Extents& to_strides) const override {
    ArrayBox chunks = box;
    for (std::size_t axis = 0; axis < shape().size(); ++axis) {
      const std::uint64_t length = grid_.chunk_shape[axis];
      chunks.start[axis] = box.start[axis] / length;
      chunks.count[axis] = (box.start[axis] + box.count[axis] - 1) / length + 1 - chunks.start[axis];
    }
    const auto copy_chunk = [&](std::uint64_t index, bool waits) {
      Extents place = chunks.start;
      for (std::size_t axis = place.size(); axis-- > 0; index /= chunks.count[axis])
        place[axis] += index % chunks.count[axis];
      return copy_from(place, waits, box, to, to_strides);
    };
    // Threads that read neighbouring slices need the same chunks. Each first decodes those that no other has
    // begun, and only then waits.
    std::vector<char> is_copied(element_count(chunks.count));
    run_in_parallel(is_copied.size(),
                    [&](std::size_t index) { is_copied[index] = copy_chunk(index, false); });
    for (std::size_t index = 0; index < is_copied.size(); ++index) {
      if (!is_copied[index]) copy_chunk(index, true);
    }
  }

 private:
  // Copies the part of `box` that lies in the chunk at `place`. Returns false if that would have meant
  // waiting.
  bool copy_from(const Extents& place, bool waits, const ArrayBox& box, std::byte* to,
                 const Extents& to_strides) const {
    std::uint64_t number = 0;
    Bytes offset = 0;
    Extents count(place.size());
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      const std::uint64_t corner = place[axis] * grid_.chunk_shape[axis];
      const std::uint64_t first = std::max(corner, box.start[axis]);
      count[axis] = std::min(corner + grid_.chunk_shape[axis], box.start[axis] + box.count[axis]) - first;
      offset += (first - corner) * grid_.chunk_strides[axis];
      to += (first - box.start[axis]) * to_strides[axis];
      number = number * chunk_counts_[axis] + place[axis];
    }
    const std::optional<ChunkCache::Chunk> chunk =
        cache_.get(number, waits, box.cache_directory, [&] { return decode_(place); });
    if (!chunk) return false;
    const bool is_absent = !chunk->bytes && !chunk->file;
    const BoxCopy copy(count, is_absent ? Extents(count.size()) : grid_.chunk_strides, to_strides,
                       element_size());
    if (is_absent) {
      copy.from_memory(grid_.fill.data(), to);
    } else if (chunk->bytes) {
      copy.from_memory(chunk->bytes->data() + offset, to);
    } else {
      copy.from_file(*chunk->file, chunk->offset + offset, to);
    }
    return true;
  }

  ChunkGrid grid_;
  Extents chunk_counts_;
  ChunkDecoder decode_;
  mutable ChunkCache cache_;
};

}  // namespace

Bytes ChunkGrid::chunk_size() const {
  return io::saturating_product(element_count(chunk_shape), fill.size());
}

Extents ChunkGrid::chunk_counts() const {
  Extents counts(shape.size());
  std::ranges::transform(shape, chunk_shape, counts.begin(), io::divide_up<std::uint64_t>);
  return counts;
}

void ChunkGrid::check() const {
  if (chunk_shape.size() != shape.size() || chunk_size() == 0 || element_count(shape) >> 60 != 0) {
    throw io::damaged_file(path, "no array has the shape ({}) and chunks of ({})", fmt::join(shape, ", "),
                           fmt::join(chunk_shape, ", "));
  }
  if (chunk_size() >= 2 * gib) throw io::over_limit(path, "a chunk of 2 GiB or more");
}

void ChunkGrid::check_stored(std::uint64_t stored_chunks) const {
  const std::uint64_t chunks = element_count(chunk_counts());
  const bool is_large =
      io::saturating_product(element_count(shape), fill.size()) > 4 * gib || chunks > 1'000'000;
  if (is_large && chunks / 10'000 >= stored_chunks) {
    throw io::format_error(path,
                           "claims an array of shape ({}), and stores {} of its {} chunks. Check that it was "
                           "written and copied whole.",
                           fmt::join(shape, ", "), stored_chunks, chunks);
  }
}

SharedArray array_of_chunks(ChunkGrid grid, ChunkDecoder decode) {
  grid.check();
  return std::make_shared<ChunkedArray>(std::move(grid), std::move(decode));
}

}  // namespace tandem::formats
