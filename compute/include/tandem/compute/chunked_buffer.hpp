#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tandem/compute/buffer.hpp>

namespace tandem {

/// A Source for each chunk. `first` is the index of the chunk's first element in the whole array.
template <class T>
using ChunkSource = std::function<void(std::size_t first, std::span<T> contents)>;

namespace detail {

template <class T>
ChunkSource<std::byte> untyped_chunk_source(ChunkSource<T> source) {
  if (!source) return {};
  return [typed = std::move(source)](std::size_t first, std::span<std::byte> bytes) {
    typed(first, as_elements<T>(bytes));
  };
}

}  // namespace detail

/// A ChunkedBuffer whose element type is chosen at run time. Indices and ranges count elements, and the
/// host's data is passed as the bytes of whole elements.
///
/// A handle that is default-constructed or moved from has sizes of 0, and any other use of it throws
/// `closed`.
class DynamicChunkedBuffer {
 public:
  /// An empty handle.
  DynamicChunkedBuffer() = default;

  /// The name that it was given. Its chunks are named "name[0]" and so on.
  const std::string& name() const;
  /// The type of its elements.
  ValueType element() const;
  /// The number of elements in all chunks together.
  std::size_t size() const;
  /// The number of elements in each chunk but the last.
  std::size_t chunk_size() const;
  /// The number of chunks.
  std::size_t chunk_count() const;
  /// One chunk. Throws `invalid_argument` for an index past the last.
  const DynamicBuffer& chunk(std::size_t index) const;
  /// The start of the chunks, for a range-based `for`.
  std::vector<DynamicBuffer>::const_iterator begin() const;
  /// The end of the chunks.
  std::vector<DynamicBuffer>::const_iterator end() const;

  /// Copies `data` to the elements from `first` on, as UntypedBuffer::write does.
  void write(std::span<const std::byte> data, std::size_t first = 0) const;
  /// Fills `data` with the elements from `first` on, as UntypedBuffer::read does.
  void read(std::span<std::byte> data, std::size_t first = 0) const;
  /// Sets each element in `range` to `value`, which holds the bytes of one element.
  void fill(std::span<const std::byte> value, ElementRange range) const;
  /// Discards each chunk, as ManagedMemory::discard does.
  void discard() const;
  /// Marks the source of each chunk, as ManagedMemory::mark_source_thread_safe does.
  void mark_source_thread_safe() const;

  /// Whether the handle refers to an array.
  explicit operator bool() const { return state_ != nullptr; }

 private:
  friend class Device;
  struct State;
  const State& state() const;

  std::shared_ptr<const State> state_;
};

/// An array that may be larger than one allocation, or than the budget. It is made of managed buffers of
/// equal length, of which the last may be shorter. Launch a kernel on each chunk in turn; a stencil takes the
/// neighbouring chunks as further arguments.
///
///     for (const auto& chunk : cells) advance.run(chunk.size(), chunk);
///
/// A handle that is default-constructed or moved from has sizes of 0, and any other use of it throws
/// `closed`.
template <class T>
class ChunkedBuffer {
 public:
  /// The type of its elements.
  using Element = T;

  /// An empty handle.
  ChunkedBuffer() = default;

  /// The name that it was given. Its chunks are named "name[0]" and so on.
  const std::string& name() const { return dynamic_.name(); }
  /// The number of elements in all chunks together.
  std::size_t size() const { return dynamic_.size(); }
  /// The number of elements in each chunk but the last.
  std::size_t chunk_size() const { return dynamic_.chunk_size(); }
  /// The number of chunks.
  std::size_t chunk_count() const { return dynamic_.chunk_count(); }
  /// One chunk. Throws `invalid_argument` for an index past the last.
  const Buffer<T>& chunk(std::size_t index) const {
    dynamic_.chunk(index);  // Checks the handle and the index.
    return (*chunks_)[index];
  }
  /// The start of the chunks, for a range-based `for`.
  auto begin() const { return chunks().begin(); }
  /// The end of the chunks.
  auto end() const { return chunks().end(); }
  /// The same array, with its element type as a value.
  const DynamicChunkedBuffer& dynamic() const { return dynamic_; }

  /// Copies `data` to the elements from `first` on, as Buffer::write does.
  void write(std::span<const T> data, std::size_t first = 0) const {
    dynamic_.write(std::as_bytes(data), first);
  }
  /// Fills `data` with the elements from `first` on, as Buffer::read does.
  void read(std::span<T> data, std::size_t first = 0) const {
    dynamic_.read(std::as_writable_bytes(data), first);
  }
  /// Waits for all the elements, and returns them.
  std::vector<T> read() const {
    std::vector<T> data(size());
    read(data);
    return data;
  }

  /// Sets each element in `range` to `value`.
  void fill(const T& value, ElementRange range) const {
    dynamic_.fill(std::as_bytes(std::span(&value, 1)), range);
  }
  /// Sets every element to `value`.
  void fill(const T& value) const { fill(value, {0, size()}); }
  /// Discards each chunk, as ManagedMemory::discard does.
  void discard() const { dynamic_.discard(); }
  /// Marks the source of each chunk, as ManagedMemory::mark_source_thread_safe does.
  void mark_source_thread_safe() const { dynamic_.mark_source_thread_safe(); }

  /// Whether the handle refers to an array.
  explicit operator bool() const { return static_cast<bool>(dynamic_); }

 private:
  friend class Device;
  explicit ChunkedBuffer(DynamicChunkedBuffer dynamic)
      : dynamic_(std::move(dynamic)),
        chunks_(std::make_shared<const std::vector<Buffer<T>>>(dynamic_.begin(), dynamic_.end())) {}

  const std::vector<Buffer<T>>& chunks() const {
    dynamic_.name();  // Throws for an empty handle.
    return *chunks_;
  }

  DynamicChunkedBuffer dynamic_;
  std::shared_ptr<const std::vector<Buffer<T>>> chunks_;
};

}  // namespace tandem
