#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <tandem/compute/access.hpp>
#include <tandem/compute/cl_types.hpp>
#include <tandem/compute/image_layout.hpp>

namespace tandem {
class Device;
}

namespace tandem::detail {

/// Kernel memory that another layer owns and charges, such as a buffer shared with GL. It is never evicted.
///
/// A launch calls `prepare` on all such arguments, then takes each `handle`, queues the kernel on
/// `Device::queue()`, and calls `launched`. So `prepare` may replace the handle of any of them. A launch can
/// still fail after `prepare`, and `launched` is then not called. A kernel may write a buffer even where the
/// access is `read`, and the owner must not lose that write.
class ExternalMemory {
 public:
  virtual ~ExternalMemory() = default;

  virtual const std::string& name() const = 0;
  /// The only Device whose kernels may use it. Throws `closed` if the memory's owner is gone.
  virtual Device& device() const = 0;
  /// The layout of an image, or nothing for a buffer.
  virtual const std::optional<ImageLayout>& layout() const = 0;
  /// Grows with each declared write, by either API.
  virtual std::uint64_t version() const = 0;
  /// Grows with each use that may have written, whatever it declared. There is none while other code could
  /// write unannounced.
  virtual std::optional<std::uint64_t> revision() const = 0;
  /// Says that the program's own code has been given the memory to read.
  virtual void note_untrusted_read() = 0;
  /// Makes `range` current for commands queued on `Device::queue()` from now on. Throws `closed` if the
  /// memory's owner is gone.
  virtual void prepare(Access access, ByteRange range) = 0;
  virtual cl_mem handle() const = 0;
  virtual void launched(Access access, ByteRange range) = 0;
};

}  // namespace tandem::detail
