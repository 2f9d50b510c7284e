#pragma once

// OpenCL calls on one allocation, with one interface for buffers and images. No command is waited for.

#include <atomic>
#include <span>
#include <vector>

#include <tandem/compute/access.hpp>
#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/compute/device.hpp>
#include <tandem/compute/device_info.hpp>

namespace tandem::detail {

/// The size of an allocation and, for an image, its layout. Two allocations of one shape are interchangeable.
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

/// The arguments that every clEnqueue call takes: the queue, an event to wait for, and where to store the
/// command's own event. The last two may be null.
struct Enqueue {
  cl_command_queue queue = nullptr;
  cl_event after = nullptr;
  cl_event* done = nullptr;
};

/// Device memory straight from the driver, with no defined contents.
ClMemory create_memory(cl_context context, const Shape& shape, cl_int& status);

/// A buffer in host memory, which takes none of the device's. OpenCL has no call that pins memory, but
/// mapping this buffer gives pinned memory. If the driver refuses, it is empty and `status` says why.
ClMemory create_pinned_buffer(const DeviceInfo& device, cl_context context, Bytes size, cl_int& status);

/// Host memory that is pinned unless the driver refuses. It keeps its queue and context alive, and any thread
/// may destroy it once no command uses it.
class PinnedMemory {
 public:
  PinnedMemory(const DeviceInfo& device, cl_context context, cl_command_queue queue, Bytes size);
  ~PinnedMemory();
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;

  std::span<std::byte> bytes() const { return bytes_; }
  /// Has it freed with no command, since one might never end on a device that is lost.
  void skip_unmapping() { unmaps_ = false; }

 private:
  ClQueue queue_;
  ClMemory pinned_;
  std::vector<std::byte> pageable_;
  std::span<std::byte> bytes_;
  std::atomic<bool> unmaps_ = true;
};

cl_int enqueue_write(const Enqueue& order, cl_mem memory, const Part& part, const std::byte* from);
cl_int enqueue_read(const Enqueue& order, cl_mem memory, const Part& part, std::byte* to);
cl_int enqueue_copy(const Enqueue& order, cl_mem from, const Part& from_part, cl_mem to, const Part& to_part);
/// Whether `clEnqueueFillBuffer` takes such a pattern: it must be aligned, and of 1, 2, 4, ... 128 bytes.
bool is_native_fill(std::size_t pattern_bytes, ByteRange range);

}  // namespace tandem::detail
