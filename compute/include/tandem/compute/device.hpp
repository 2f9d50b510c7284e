#pragma once

#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include <tandem/compute/buffer.hpp>
#include <tandem/compute/chunked_buffer.hpp>
#include <tandem/compute/device_info.hpp>
#include <tandem/compute/image.hpp>
#include <tandem/compute/memory.hpp>
#include <tandem/compute/program.hpp>
#include <tandem/core/error.hpp>
#include <tandem/core/log.hpp>

namespace tandem {

class Device;

namespace detail {
class Runtime;
Runtime& runtime_of(const Device& device);
struct RuntimeCloser {
  void operator()(Runtime* runtime) const;
};
}  // namespace detail

struct DeviceOptions {
  /// An index or part of a name, as `choose_device` takes it; empty for the best. Unused with a context.
  std::string device;
  MemoryOptions memory;
  /// Check mode: slow, and throws `access_violation` for a kernel or lease that breaks its declared access.
  bool check = false;
  /// Times kernels and transfers on the device for the overlay and traces, at a few microseconds a launch.
  bool profile = false;
  Logger log;
};

/// An OpenCL context that someone else made. The Device holds its own references.
struct AdoptedContext {
  cl_context context = nullptr;
  cl_device_id device = nullptr;     ///< The context's first if null.
  cl_command_queue queue = nullptr;  ///< An in-order queue for kernels; a new one if null.
};

/// One OpenCL device with its programs, its managed memory and the one budget that they share with rendering.
///
/// It belongs to the thread that made it: a call from another throws `wrong_thread`, though any thread may
/// drop a handle. Destroying it frees every driver object, whatever handles remain.
class Device {
 public:
  /// Throws `no_driver` or `no_device`.
  explicit Device(const DeviceOptions& options = {});
  Device(const AdoptedContext& context, const DeviceOptions& options);
  Device(Device&&) noexcept;
  Device& operator=(Device&&) noexcept;
  ~Device();

  const DeviceInfo& info() const;
  const Logger& log() const;

  // Programs. A build error throws `build_failed` with the compiler's log, which names file and line.

  /// Builds the file of this name in `options.embedded`, or if there is none, the one on disk.
  Program program(const std::filesystem::path& file, ProgramOptions options = {});
  Program program_from_text(SourceText source, ProgramOptions options = {});

  // Managed memory. The name is for messages, the overlay and the report, and need not be unique. One
  // allocation over the device's maximum throws `too_large`.

  UntypedBuffer untyped_buffer(std::string name, Bytes bytes, Source<std::byte> source = {});
  UntypedImage untyped_image(std::string name, const ImageLayout& layout, Source<std::byte> source = {});
  /// Wraps a buffer of this context that the caller allocated. It is charged as compute and never evicted.
  UntypedBuffer borrow_untyped(std::string name, cl_mem memory);

  template <class T>
  Buffer<T> buffer(std::string name, std::size_t count, Source<T> source = {}) {
    return Buffer<T>(untyped_buffer(std::move(name), detail::bytes_of(count, sizeof(T)),
                                    detail::untyped_source(std::move(source))));
  }

  template <class T>
  Image<T> image(std::string name, Extent extent, Source<T> source = {}) {
    return Image<T>(untyped_image(std::move(name), {extent, texel_format_of<T>()},
                                  detail::untyped_source(std::move(source))));
  }

  template <class T>
  Buffer<T> borrow(std::string name, cl_mem memory) {
    return Buffer<T>(borrow_untyped(std::move(name), memory));
  }

  /// Chunks are named "name[0]" and so on. Without a `chunk_size`, in elements, each takes about 16 MiB.
  template <class T>
  ChunkedBuffer<T> chunked_buffer(const std::string& name, std::size_t count, std::size_t chunk_size = 0,
                                  ChunkSource<T> source = {}) {
    ChunkSource<std::byte> untyped;
    if (source) {
      untyped = [typed = std::move(source)](std::size_t first, std::span<std::byte> bytes) {
        typed(first, detail::as_elements<T>(bytes));
      };
    }
    return ChunkedBuffer<T>(chunked_buffer(name, value_type_of<T>(), count, chunk_size, std::move(untyped)));
  }

  /// A managed array of `count` elements of a type that is chosen at run time. Throws `invalid_argument` if
  /// `element` describes no possible type.
  DynamicBuffer buffer(std::string name, ValueType element, std::size_t count, Source<std::byte> source = {});
  /// The same for a chunked array. The source gets the index of an element, and the bytes of a chunk.
  DynamicChunkedBuffer chunked_buffer(const std::string& name, ValueType element, std::size_t count,
                                      std::size_t chunk_size = 0, ChunkSource<std::byte> source = {});

  // The frame loop.

  /// Marks the end of a frame: the planner learns the loop from it, and the budget follows other programs.
  void end_frame();
  /// Waits for every queued kernel and transfer.
  void finish();

  // The budget.

  /// Charges memory that is about to be allocated elsewhere, evicting first to make room. Throws
  /// `over_budget`.
  [[nodiscard]] Reservation reserve(std::string name, Bytes bytes, Charge charge = Charge::render);
  /// Evicts down to the new budget now. Unlike the one in the options, it gives way at the floor, as far as
  /// the largest budget yet asked for.
  void set_budget(Budget budget);
  /// Spills down to the new host budget now.
  void set_host_budget(Budget budget);
  void set_policy(Policy policy);
  /// The settings as last asked for, which is what to save.
  const MemoryOptions& memory_options() const;

  // Explaining.

  MemoryStats stats() const;
  /// The managed buffers, images and reservations, oldest first. Its cost grows with their number, so a long
  /// list may be taken in parts: at `most` so many, of those made `after` the last of the part before.
  std::vector<BufferInfo> buffers(BufferId after = {},
                                  std::size_t most = std::numeric_limits<std::size_t>::max()) const;

  // For programs that call OpenCL themselves. Both stay the Device's.

  cl_context context() const;
  /// The in-order queue that kernels run on.
  cl_command_queue queue() const;

 private:
  friend detail::Runtime& detail::runtime_of(const Device& device);
  /// The runtime, at the start of a call that may change it.
  detail::Runtime& runtime() const;

  std::unique_ptr<detail::Runtime, detail::RuntimeCloser> runtime_;
};

}  // namespace tandem
