#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <tandem/compute/managed_memory.hpp>
#include <tandem/compute/readback.hpp>

namespace tandem {

/// A function that produces a buffer's whole contents, the same each time, so that eviction can simply drop
/// them. It runs on the Device's thread unless it is marked as thread-safe, and must not call the Device. A
/// write to the buffer detaches its source.
template <class T>
using Source = std::function<void(std::span<T> contents)>;

namespace detail {

/// `count` elements in bytes, saturating, so that an absurd count fails a range check rather than wrapping.
constexpr Bytes bytes_of(std::size_t count, std::size_t element_bytes) {
  constexpr Bytes beyond_any = Bytes{1} << 62;
  return count > beyond_any / element_bytes ? beyond_any : count * element_bytes;
}

/// Throws `invalid_argument`, naming the array, if `element` describes no possible type.
void check_element(const std::string& name, ValueType element);

template <class T>
std::span<T> as_elements(std::span<std::byte> bytes) {
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <class T>
Source<std::byte> untyped_source(Source<T> source) {
  if (!source) return {};
  return [typed = std::move(source)](std::span<std::byte> bytes) { typed(as_elements<T>(bytes)); };
}

}  // namespace detail

/// A managed array of bytes. A new one reads as zeros and takes no memory until it is used. Operations take
/// effect in the order of the calls, launches included. A range outside it throws `invalid_argument`.
class UntypedBuffer : public ManagedMemory {
 public:
  /// An empty handle.
  UntypedBuffer() = default;

  /// Copies `data` to `offset`. It returns once the data has been copied, and so waits for queued kernels
  /// that use the buffer.
  void write(std::span<const std::byte> data, Bytes offset = 0) const;
  /// Fills `data` from `offset` on, and waits for it. It reads the contents where they are, and evicts
  /// nothing.
  void read(std::span<std::byte> data, Bytes offset = 0) const;
  /// Starts to read `range`, and returns without waiting for kernels.
  UntypedReadback read_async(ByteRange range) const;
  /// Repeats `pattern` over `range`. The pattern may have any size that divides `range.size`.
  void fill(std::span<const std::byte> pattern, ByteRange range) const;
  /// Copies `range` of `from` to `offset`, on the device. Within one buffer the two ranges must not overlap.
  void copy_from(const UntypedBuffer& from, ByteRange range, Bytes offset) const;

  /// A kernel argument that fits a pointer of any type.
  Arg as_arg() const { return typed_arg({}); }
  /// A kernel argument that fits only a pointer to `element`.
  Arg typed_arg(ValueType element) const { return managed_arg(element); }

 private:
  friend class Device;
  using ManagedMemory::ManagedMemory;
};

/// A managed or shared array whose element type is chosen at run time. A launch checks that type as it does a
/// Buffer<T>'s. The operations that it inherits still count in bytes.
template <class Untyped>
class DynamicallyTyped : public Untyped {
 public:
  /// An empty handle.
  DynamicallyTyped() = default;

  /// The type of its elements.
  ValueType element() const { return element_; }
  /// The number of elements.
  std::size_t size() const { return this->bytes() / element_.bytes; }
  /// The same memory. As a kernel argument, its element type is not checked.
  const Untyped& untyped() const { return *this; }
  /// A kernel argument that fits only a pointer to its element type.
  Arg as_arg() const { return this->typed_arg(element_); }

 private:
  friend class Bridge;
  friend class Device;
  DynamicallyTyped(Untyped bytes, ValueType element) : Untyped(std::move(bytes)), element_(element) {}

  ValueType element_;
};

/// A managed array whose element type is chosen at run time.
using DynamicBuffer = DynamicallyTyped<UntypedBuffer>;

/// `count` elements from `first`.
struct ElementRange {
  /// The index of the first element.
  std::size_t first = 0;
  /// The number of elements.
  std::size_t count = 0;
};

template <class T>
class Buffer;

/// What managed and shared arrays of T have in common. Each operation behaves as that of `Untyped` does, with
/// ranges counted in elements.
template <class T, class Untyped, class Memory>
class TypedBuffer : public Memory {
 public:
  /// The type of its elements.
  using Element = T;

  /// An empty handle.
  TypedBuffer() = default;
  /// A handle to the same memory that treats it as an array of T. Nothing checks that it is one.
  explicit TypedBuffer(const Untyped& bytes) : Memory(bytes), untyped_(bytes) {}

  /// The number of elements.
  std::size_t size() const { return this->bytes() / sizeof(T); }
  /// The same memory. As a kernel argument, its element type is not checked.
  const Untyped& untyped() const { return untyped_; }

  /// Copies `data` to the elements from `first` on.
  void write(std::span<const T> data, std::size_t first = 0) const {
    untyped_.write(std::as_bytes(data), to_bytes(first));
  }
  /// Fills `data` with the elements from `first` on, and waits for them.
  void read(std::span<T> data, std::size_t first = 0) const {
    untyped_.read(std::as_writable_bytes(data), to_bytes(first));
  }
  /// Waits for all the elements, and returns them.
  std::vector<T> read() const {
    std::vector<T> data(size());
    read(data);
    return data;
  }

  /// Sets each element in `range` to `value`.
  void fill(const T& value, ElementRange range) const {
    untyped_.fill(std::as_bytes(std::span(&value, 1)), to_bytes(range));
  }
  /// Sets every element to `value`.
  void fill(const T& value) const { fill(value, {0, size()}); }

  /// Copies `range` of a managed buffer to the elements from `first` on, on the device.
  void copy_from(const Buffer<T>& from, ElementRange range, std::size_t first = 0) const {
    untyped_.copy_from(from.untyped(), to_bytes(range), to_bytes(first));
  }
  /// Copies the whole of a managed buffer to the start of this one.
  void copy_from(const Buffer<T>& from) const { copy_from(from, {0, from.size()}); }

  /// A kernel argument that fits only a pointer to T.
  Arg as_arg() const { return untyped_.typed_arg(value_type_of<T>()); }

 protected:
  /// The size of `count` elements.
  static Bytes to_bytes(std::size_t count) { return detail::bytes_of(count, sizeof(T)); }
  /// The bytes of a range of elements.
  static ByteRange to_bytes(ElementRange range) { return {to_bytes(range.first), to_bytes(range.count)}; }

 private:
  Untyped untyped_;
};

/// A managed array of T.
template <class T>
class Buffer : public TypedBuffer<T, UntypedBuffer, ManagedMemory> {
 public:
  using TypedBuffer<T, UntypedBuffer, ManagedMemory>::TypedBuffer;

  /// Starts to read `range`, and returns without waiting for kernels.
  Readback<T> read_async(ElementRange range) const {
    return Readback<T>(this->untyped().read_async(this->to_bytes(range)));
  }
  /// Starts to read all the elements.
  Readback<T> read_async() const { return read_async({0, this->size()}); }
};

}  // namespace tandem
