#pragma once

#include <span>

#include <tandem/compute/buffer.hpp>
#include <tandem/interop/shared_memory.hpp>

namespace tandem {

/// An array of bytes that is both a kernel argument and a GL buffer. A new one reads as zeros. Operations
/// take effect in the order of the calls, and a range outside the buffer throws `invalid_argument`.
class UntypedSharedBuffer : public SharedMemory {
 public:
  /// An empty handle.
  UntypedSharedBuffer() = default;

  /// A handle to the first `size` bytes of the same buffer. A use of it promises to touch no more, so only
  /// that much is copied between the APIs.
  UntypedSharedBuffer first(Bytes size) const;

  /// Copies `data` to `offset`. It does not wait for queued kernels, unless 16 MiB of writes are behind them
  /// already.
  void write(std::span<const std::byte> data, Bytes offset = 0) const;
  /// Fills `data` from `offset` on. It waits for queued kernels.
  void read(std::span<std::byte> data, Bytes offset = 0) const;
  /// Repeats `pattern` over `range`. The pattern may have any size that divides `range.size`.
  void fill(std::span<const std::byte> pattern, ByteRange range) const;
  /// Copies `range` of a managed buffer to `offset` here, on the device.
  void copy_from(const UntypedBuffer& from, ByteRange range, Bytes offset) const;
  /// Copies `range` of this to `offset` in a managed buffer, on the device.
  void copy_to(const UntypedBuffer& to, ByteRange range, Bytes offset) const;

  /// A kernel argument that fits a pointer of any type.
  Arg as_arg() const { return external_arg({}); }
  /// A kernel argument that fits only a pointer to `element`.
  Arg typed_arg(ValueType element) const { return external_arg(element); }

 private:
  friend class Bridge;
  using SharedMemory::SharedMemory;
};

/// A shared array whose element type is chosen at run time.
using DynamicSharedBuffer = DynamicallyTyped<UntypedSharedBuffer>;

/// A shared array of T.
template <class T>
class SharedBuffer : public TypedBuffer<T, UntypedSharedBuffer, SharedMemory> {
 public:
  using TypedBuffer<T, UntypedSharedBuffer, SharedMemory>::TypedBuffer;

  /// A handle to the first `count` elements, as UntypedSharedBuffer::first describes.
  SharedBuffer first(std::size_t count) const {
    return SharedBuffer(this->untyped().first(this->to_bytes(count)));
  }

  /// Copies `range` of this to the elements of a managed buffer from `at` on, on the device.
  void copy_to(const Buffer<T>& to, ElementRange range, std::size_t at = 0) const {
    this->untyped().copy_to(to.untyped(), this->to_bytes(range), this->to_bytes(at));
  }
  /// Copies the whole of this to the start of a managed buffer.
  void copy_to(const Buffer<T>& to) const { copy_to(to, {0, this->size()}); }
};

}  // namespace tandem
