#pragma once

#include <span>

#include <tandem/compute/buffer.hpp>
#include <tandem/interop/shared_memory.hpp>

namespace tandem {

/// Bytes that are a kernel argument and a GL buffer alike. A new one reads as zeros. Operations take effect
/// in the order of the calls, and a range outside the buffer throws `invalid_argument`.
class UntypedSharedBuffer : public SharedMemory {
 public:
  UntypedSharedBuffer() = default;

  /// The same buffer, with the promise that a use touches only so much of it. Only that much is copied.
  UntypedSharedBuffer first(Bytes size) const;

  /// These two wait for queued kernels.
  void write(std::span<const std::byte> data, Bytes offset = 0) const;
  void read(std::span<std::byte> data, Bytes offset = 0) const;
  /// Repeats `pattern`, of any size that divides `range.size`.
  void fill(std::span<const std::byte> pattern, ByteRange range) const;
  /// Copies `range` of a managed buffer to `offset` here, on the device.
  void copy_from(const UntypedBuffer& from, ByteRange range, Bytes offset) const;
  /// Copies `range` of this to `offset` in a managed buffer, on the device.
  void copy_to(const UntypedBuffer& to, ByteRange range, Bytes offset) const;

  /// Fits a pointer parameter of any type.
  Arg as_arg() const { return external_arg({}); }
  /// Fits only a pointer to `element`.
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

  SharedBuffer first(std::size_t count) const {
    return SharedBuffer(this->untyped().first(this->to_bytes(count)));
  }

  void copy_to(const Buffer<T>& to, ElementRange range, std::size_t at = 0) const {
    this->untyped().copy_to(to.untyped(), this->to_bytes(range), this->to_bytes(at));
  }
  void copy_to(const Buffer<T>& to) const { copy_to(to, {0, this->size()}); }
};

}  // namespace tandem
