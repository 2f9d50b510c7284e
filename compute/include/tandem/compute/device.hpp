#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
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

/// How to open a Device.
struct DeviceOptions {
  /// An index or part of a name, as `choose_device` takes it. Empty chooses the best. It is ignored when a
  /// context is adopted.
  std::string device;
  /// The budgets, and where evicted data goes.
  MemoryOptions memory;
  /// Turns on check mode, which is slow, and throws `access_violation` for a kernel or lease that breaks its
  /// declared access.
  bool check = false;
  /// Times kernels and transfers on the device for the overlay and traces, at a few microseconds a launch.
  bool profile = false;
  /// Where warnings and other messages go.
  Logger log;
  /// How long the driver may finish nothing, while Tandem waits for it, before it counts as hung. Zero waits
  /// for ever.
  std::chrono::milliseconds patience = std::chrono::minutes(5);
  /// Is told of a hang, on another thread, since the Device's own cannot return from the driver. It may read
  /// `Device::stats` and `Device::buffers`, and end the process with `std::_Exit`, and must not throw. If it
  /// returns, the wait goes on. Without it, a warning is logged. An App ends the process in either case.
  std::function<void(const Error&)> on_hang;
};

/// An OpenCL context that someone else made. The Device holds its own references.
struct AdoptedContext {
  /// The context.
  cl_context context = nullptr;
  /// The device to use. Null chooses the context's first.
  cl_device_id device = nullptr;
  /// An in-order queue for kernels. Null has the Device create one.
  cl_command_queue queue = nullptr;
};

/// One OpenCL device with its programs, its managed memory and the one budget that they share with rendering.
///
/// It belongs to the thread that made it: a call from another throws `wrong_thread`, though any thread may
/// drop a handle. Destroying it frees every driver object, whatever handles remain.
class Device {
 public:
  /// Chooses a device and creates a context on it. Throws `no_driver` or `no_device`.
  explicit Device(const DeviceOptions& options = {});
  /// Works in a context that the caller made.
  Device(const AdoptedContext& context, const DeviceOptions& options);
  /// Takes over another Device and its handles. Any later use of the other throws `closed`. Throws
  /// `invalid_argument`, and changes nothing, if the other belongs to a Bridge or an App.
  Device(Device&& other) noexcept(false);
  /// Closes this Device, and takes over another. Throws `invalid_argument`, and changes nothing, if either
  /// belongs to a Bridge or an App.
  Device& operator=(Device&& other) noexcept(false);
  /// Waits for queued work, and frees every driver object.
  ~Device();

  /// What the driver says about the device.
  const DeviceInfo& info() const;
  /// The logger from the options.
  const Logger& log() const;

  // Programs. A build error throws `build_failed` with the compiler's log, which names file and line.

  /// Builds the file of this name in `options.embedded`, or if there is none, the one on disk. Throws
  /// `build_failed` with the compiler's log.
  Program program(const std::filesystem::path& file, ProgramOptions options = {});
  /// Builds OpenCL C that is held in memory.
  Program program_from_text(SourceText source, ProgramOptions options = {});

  // Managed memory. The name is for messages, the overlay and the report, and need not be unique. One
  // allocation over the device's maximum throws `too_large`.

  /// A managed array of bytes. It reads as zeros unless it has a `source`.
  UntypedBuffer untyped_buffer(std::string name, Bytes bytes, Source<std::byte> source = {});
  /// A managed image. Throws `unsupported` if the device lacks the format.
  UntypedImage untyped_image(std::string name, const ImageLayout& layout, Source<std::byte> source = {});
  /// Wraps a buffer of this context that the caller allocated. It is charged as compute and never evicted.
  UntypedBuffer borrow_untyped(std::string name, cl_mem memory);
  /// The same for a 2D or 3D image. Throws `unsupported` if its format is no TexelFormat.
  UntypedImage borrow_image(std::string name, cl_mem image);

  /// A managed array of `count` elements. It reads as zeros unless it has a `source`.
  template <class T>
  Buffer<T> buffer(std::string name, std::size_t count, Source<T> source = {}) {
    return Buffer<T>(untyped_buffer(std::move(name), detail::bytes_of(count, sizeof(T)),
                                    detail::untyped_source(std::move(source))));
  }

  /// A managed image in the format that `texel_format_of` gives for T.
  template <class T>
  Image<T> image(std::string name, Extent extent, Source<T> source = {}) {
    return Image<T>(untyped_image(std::move(name), {extent, texel_format_of<T>()},
                                  detail::untyped_source(std::move(source))));
  }

  /// As `borrow_untyped`, for an array of T.
  template <class T>
  Buffer<T> borrow(std::string name, cl_mem memory) {
    return Buffer<T>(borrow_untyped(std::move(name), memory));
  }

  /// A managed array of any size, in chunks of `chunk_size` elements. With a `chunk_size` of 0, each chunk
  /// takes about 16 MiB. Throws `too_large` for more than 4,194,304 chunks.
  template <class T>
  ChunkedBuffer<T> chunked_buffer(const std::string& name, std::size_t count, std::size_t chunk_size = 0,
                                  ChunkSource<T> source = {}) {
    return ChunkedBuffer<T>(chunked_buffer(name, value_type_of<T>(), count, chunk_size,
                                           detail::untyped_chunk_source(std::move(source))));
  }

  /// A managed array of `count` elements of a type that is chosen at run time. Throws `invalid_argument` if
  /// `element` describes no possible type.
  DynamicBuffer buffer(std::string name, ValueType element, std::size_t count, Source<std::byte> source = {});
  /// The same for a chunked array. The source gets the index of an element, and the bytes of a chunk.
  DynamicChunkedBuffer chunked_buffer(const std::string& name, ValueType element, std::size_t count,
                                      std::size_t chunk_size = 0, ChunkSource<std::byte> source = {});

  // The frame loop.

  /// Marks the end of a frame. The budget then follows what other programs have taken, and idle allocations
  /// are freed.
  void end_frame();
  /// Waits for every queued kernel and transfer.
  void finish();

  // The budget.

  /// Charges memory that is about to be allocated elsewhere, evicting first to make room. Throws
  /// `over_budget`.
  [[nodiscard]] Reservation reserve(std::string name, Bytes bytes, Charge charge = Charge::render);
  /// Changes the budget, and evicts down to it now. Unlike the budget in the options, this one is raised to
  /// the floor if it lies below it, though never past the largest budget yet asked for.
  void set_budget(Budget budget);
  /// Changes the host budget, and spills down to it now.
  void set_host_budget(Budget budget);
  /// Changes how the buffer to evict is chosen.
  void set_policy(Policy policy);
  /// The settings as they were last asked for, which are the ones to save.
  const MemoryOptions& memory_options() const;

  // Statistics.

  /// The ledger and its counters, as they are now.
  MemoryStats stats() const;
  /// The managed buffers, images and reservations, oldest first. The cost grows with their number, so a long
  /// list can be read in parts: each call returns at most `most` rows, starting after the row whose id is
  /// `after`.
  std::vector<BufferInfo> buffers(BufferId after = {},
                                  std::size_t most = std::numeric_limits<std::size_t>::max()) const;

  // For programs that call OpenCL themselves.

  /// The context. The Device keeps its reference, so do not release it.
  cl_context context() const;
  /// The in-order queue that kernels run on. The Device keeps its reference, so do not release it.
  cl_command_queue queue() const;

 private:
  friend detail::Runtime& detail::runtime_of(const Device& device);
  /// Begins a call that may change the runtime, and returns it.
  detail::Runtime& runtime() const;

  std::unique_ptr<detail::Runtime, detail::RuntimeCloser> runtime_;
};

}  // namespace tandem
