#pragma once

#include <span>
#include <vector>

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

/// A shared array of T, with UntypedSharedBuffer's contracts and ranges counted in elements.
template <class T>
class SharedBuffer : public SharedMemory {
 public:
  using Element = T;

  SharedBuffer() = default;
  /// The same memory, taken to hold `T`s. That is not checked.
  explicit SharedBuffer(const UntypedSharedBuffer& bytes) : SharedMemory(bytes), untyped_(bytes) {}

  std::size_t size() const { return bytes() / sizeof(T); }
  /// The same memory; as a kernel argument, its element type is not checked.
  const UntypedSharedBuffer& untyped() const { return untyped_; }
  SharedBuffer first(std::size_t count) const { return SharedBuffer(untyped_.first(to_bytes(count))); }

  void write(std::span<const T> data, std::size_t at = 0) const {
    untyped_.write(std::as_bytes(data), to_bytes(at));
  }

  void read(std::span<T> data, std::size_t at = 0) const {
    untyped_.read(std::as_writable_bytes(data), to_bytes(at));
  }
  std::vector<T> read() const {
    std::vector<T> data(size());
    read(data);
    return data;
  }

  void fill(const T& value, ElementRange range) const {
    untyped_.fill(std::as_bytes(std::span(&value, 1)), to_bytes(range));
  }
  void fill(const T& value) const { fill(value, {0, size()}); }

  void copy_from(const Buffer<T>& from, ElementRange range, std::size_t at = 0) const {
    untyped_.copy_from(from.untyped(), to_bytes(range), to_bytes(at));
  }
  void copy_from(const Buffer<T>& from) const { copy_from(from, {0, from.size()}); }
  void copy_to(const Buffer<T>& to, ElementRange range, std::size_t at = 0) const {
    untyped_.copy_to(to.untyped(), to_bytes(range), to_bytes(at));
  }
  void copy_to(const Buffer<T>& to) const { copy_to(to, {0, size()}); }

  Arg as_arg() const { return untyped_.typed_arg(value_type_of<T>()); }

 private:
  static Bytes to_bytes(std::size_t count) { return detail::bytes_of(count, sizeof(T)); }
  static ByteRange to_bytes(ElementRange range) { return {to_bytes(range.first), to_bytes(range.count)}; }

  UntypedSharedBuffer untyped_;
};

}  // namespace tandem
