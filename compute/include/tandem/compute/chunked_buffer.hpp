#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tandem/compute/buffer.hpp>

namespace tandem {

/// A Source for each chunk; `first` is the index of the chunk's first element in the whole array.
template <class T>
using ChunkSource = std::function<void(std::size_t first, std::span<T> contents)>;

namespace detail {
/// Throws `invalid_argument`, naming the array, unless `range` lies within `size` elements.
void check_chunked_range(const std::string& name, ElementRange range, std::size_t size);
}  // namespace detail

/// An array that may be larger than one allocation, or than the budget: managed buffers of equal length, the
/// last perhaps shorter. Launch on each in turn; a stencil takes the neighbouring chunks as further
/// arguments.
///
///     for (const auto& chunk : cells) step.run(chunk.size(), chunk);
template <class T>
class ChunkedBuffer {
 public:
  using Element = T;

  ChunkedBuffer() = default;

  const std::string& name() const { return state_->name; }
  std::size_t size() const { return state_->size; }
  /// Elements in each chunk but the last.
  std::size_t chunk_size() const { return state_->chunk_size; }
  std::size_t chunk_count() const { return state_->chunks.size(); }
  /// Throws `invalid_argument` past the last.
  const Buffer<T>& chunk(std::size_t index) const {
    detail::check_chunked_range(name() + " (chunks)", {index, 1}, chunk_count());
    return state_->chunks[index];
  }
  auto begin() const { return state_->chunks.begin(); }
  auto end() const { return state_->chunks.end(); }

  // As Buffer's, across the chunks.

  void write(std::span<const T> data, std::size_t first = 0) const {
    split({first, data.size()}, [&](const Buffer<T>& part, ElementRange within, std::size_t done) {
      part.write(data.subspan(done, within.count), within.first);
    });
  }

  void read(std::span<T> data, std::size_t first = 0) const {
    split({first, data.size()}, [&](const Buffer<T>& part, ElementRange within, std::size_t done) {
      part.read(data.subspan(done, within.count), within.first);
    });
  }
  std::vector<T> read() const {
    std::vector<T> data(size());
    read(data);
    return data;
  }

  void fill(const T& value, ElementRange range) const {
    split(range, [&](const Buffer<T>& part, ElementRange within, std::size_t) { part.fill(value, within); });
  }
  void fill(const T& value) const { fill(value, {0, size()}); }

  explicit operator bool() const { return state_->chunk_size != 0; }

 private:
  friend class Device;
  struct State {
    std::string name;
    std::size_t size = 0;
    std::size_t chunk_size = 0;
    std::vector<Buffer<T>> chunks;
  };
  explicit ChunkedBuffer(State state) : state_(std::make_shared<const State>(std::move(state))) {}

  template <class Visit>
  void split(ElementRange range, Visit visit) const {
    detail::check_chunked_range(name(), range, size());
    for (std::size_t done = 0; done < range.count;) {
      const std::size_t first = (range.first + done) % chunk_size();
      const std::size_t count = std::min(range.count - done, chunk_size() - first);
      visit(state_->chunks[(range.first + done) / chunk_size()], ElementRange{first, count}, done);
      done += count;
    }
  }

  std::shared_ptr<const State> state_ = std::make_shared<const State>();
};

}  // namespace tandem
