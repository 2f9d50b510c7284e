#include <tandem/compute/chunked_buffer.hpp>

#include <algorithm>

#include <tandem/compute/device.hpp>
#include <tandem/core/detail/make_error.hpp>

namespace tandem {

struct DynamicChunkedBuffer::State {
  std::string name;
  ValueType element;
  std::size_t size = 0;
  std::size_t chunk_size = 0;
  std::vector<DynamicBuffer> chunks;

  /// The elements that `bytes` of the host's data cover, from `first` on.
  ElementRange range_of(std::size_t bytes, std::size_t first) const {
    if (bytes % element.bytes == 0) return {first, bytes / element.bytes};
    throw make_error(ErrorCode::invalid_argument, name,
                     "{} bytes are not a whole number of the elements of '{}', which have {} each.", bytes,
                     name, element.bytes);
  }

  /// Calls `visit(chunk, part, done)` for each chunk that `range` touches. `part` is the range's bytes in
  /// that chunk, and `done` is how many of its bytes lie in earlier chunks.
  template <class Visit>
  void split(ElementRange range, Visit visit) const {
    if (range.first > size || range.count > size - range.first) {
      throw make_error(ErrorCode::invalid_argument, name,
                       "{} from index {} reach outside '{}', which has {}.", range.count, range.first, name,
                       size);
    }
    for (std::size_t done = 0; done < range.count;) {
      const std::size_t first = (range.first + done) % chunk_size;
      const std::size_t count = std::min(range.count - done, chunk_size - first);
      visit(chunks[(range.first + done) / chunk_size],
            ByteRange{first * element.bytes, count * element.bytes}, done * element.bytes);
      done += count;
    }
  }
};

DynamicChunkedBuffer Device::chunked_buffer(const std::string& name, ValueType element, std::size_t count,
                                            std::size_t chunk_size, ChunkSource<std::byte> source) {
  constexpr std::size_t most_chunks = std::size_t{1} << 22;
  runtime();
  detail::check_element(name, element);
  if (chunk_size == 0) chunk_size = std::max<std::size_t>(16 * mib / element.bytes, 1);
  if (count / chunk_size > most_chunks) {
    throw make_error(ErrorCode::too_large, name,
                     "'{}' would have {} chunks, and the most is {}. Check its size, or use larger chunks.",
                     name, count / chunk_size, most_chunks);
  }
  DynamicChunkedBuffer::State state{
      .name = name, .element = element, .size = count, .chunk_size = chunk_size};
  const auto shared_source = source ? std::make_shared<ChunkSource<std::byte>>(std::move(source)) : nullptr;
  for (std::size_t first = 0; first < count; first += chunk_size) {
    Source<std::byte> part;
    if (shared_source)
      part = [shared_source, first](std::span<std::byte> out) { (*shared_source)(first, out); };
    state.chunks.push_back(buffer(fmt::format("{}[{}]", name, first / chunk_size), element,
                                  std::min(chunk_size, count - first), std::move(part)));
  }
  DynamicChunkedBuffer array;
  array.state_ = std::make_shared<const DynamicChunkedBuffer::State>(std::move(state));
  return array;
}

const DynamicChunkedBuffer::State& DynamicChunkedBuffer::state() const {
  if (state_) return *state_;
  throw Error(ErrorCode::closed, {},
              "an empty ChunkedBuffer was used: it was default-constructed or moved from.");
}

const std::string& DynamicChunkedBuffer::name() const { return state().name; }
ValueType DynamicChunkedBuffer::element() const { return state().element; }
std::size_t DynamicChunkedBuffer::size() const { return state_ ? state_->size : 0; }
std::size_t DynamicChunkedBuffer::chunk_size() const { return state_ ? state_->chunk_size : 0; }
std::size_t DynamicChunkedBuffer::chunk_count() const { return state_ ? state_->chunks.size() : 0; }

std::vector<DynamicBuffer>::const_iterator DynamicChunkedBuffer::begin() const {
  return state().chunks.begin();
}
std::vector<DynamicBuffer>::const_iterator DynamicChunkedBuffer::end() const { return state().chunks.end(); }

const DynamicBuffer& DynamicChunkedBuffer::chunk(std::size_t index) const {
  if (index < state().chunks.size()) return state_->chunks[index];
  throw make_error(ErrorCode::invalid_argument, name(), "'{}' has {} chunks, so none has the index {}.",
                   name(), chunk_count(), index);
}

void DynamicChunkedBuffer::write(std::span<const std::byte> data, std::size_t first) const {
  state().split(state().range_of(data.size(), first),
                [&](const DynamicBuffer& chunk, ByteRange part, Bytes done) {
                  chunk.write(data.subspan(done, part.size), part.offset);
                });
}

void DynamicChunkedBuffer::read(std::span<std::byte> data, std::size_t first) const {
  state().split(state().range_of(data.size(), first),
                [&](const DynamicBuffer& chunk, ByteRange part, Bytes done) {
                  chunk.read(data.subspan(done, part.size), part.offset);
                });
}

void DynamicChunkedBuffer::fill(std::span<const std::byte> value, ElementRange range) const {
  if (value.size() != element().bytes) {
    throw make_error(ErrorCode::invalid_argument, name(),
                     "'{}' cannot be filled with a value of {} bytes, since its elements have {}.", name(),
                     value.size(), element().bytes);
  }
  state().split(range,
                [&](const DynamicBuffer& chunk, ByteRange part, Bytes /*done*/) { chunk.fill(value, part); });
}

void DynamicChunkedBuffer::discard() const {
  for (const DynamicBuffer& chunk : *this) chunk.discard();
}

void DynamicChunkedBuffer::mark_source_thread_safe() const {
  for (const DynamicBuffer& chunk : *this) chunk.mark_source_thread_safe();
}

}  // namespace tandem
