#pragma once

// The raw calls on one allocation, the same for buffers and images. Each returns the driver's status.
// Those that take a Driver may also find it lost, and throw.

#include <array>
#include <optional>
#include <span>

#include <tandem/compute/access.hpp>

#include "driver/driver.hpp"

namespace tandem::detail {

/// What an allocation is. Two of the same shape can stand in for each other.
struct Shape {
  Bytes bytes = 0;
  std::optional<ImageLayout> image;

  static Shape of(const ImageLayout& layout) { return {layout.bytes(), layout}; }
  bool operator==(const Shape&) const = default;
};

/// A part of an allocation: a range of a buffer, or a box of an image.
struct Part {
  ByteRange range;  ///< For an image, only its size counts.
  std::optional<TexelBox> box;

  static Part whole(const Shape& shape);
  Bytes bytes() const { return range.size; }
};

/// Where a command goes, what it waits for, and where its event is put. The last two may be null.
struct Order {
  cl_command_queue queue = nullptr;
  cl_event after = nullptr;
  cl_event* done = nullptr;
};

/// Allocates and waits for a fill with zeros. Creating proves nothing: drivers take memory at the first
/// touch.
cl_int create_committed(Driver& driver, const Shape& shape, const std::string& name, ClMemory& memory);

cl_int enqueue_write(const Order& order, cl_mem memory, const Part& part, const std::byte* from);
cl_int enqueue_read(const Order& order, cl_mem memory, const Part& part, std::byte* to);
cl_int enqueue_copy(const Order& order, cl_mem from, const Part& from_part, cl_mem to, const Part& to_part);
cl_int enqueue_zeros(Driver& driver, const Order& order, cl_mem memory, const Shape& shape);
/// `pattern` is one texel of an image. For a buffer it must pass `is_native_fill`.
cl_int enqueue_fill(Driver& driver, const Order& order, cl_mem memory, const Shape& shape, const Part& part,
                    std::span<const std::byte> pattern);
bool is_native_fill(std::size_t pattern_bytes, ByteRange range);

}  // namespace tandem::detail
