#pragma once

#include <unordered_map>

#include <tandem/compute/arg.hpp>
#include <tandem/compute/detail/external_memory.hpp>

#include "memory/residency.hpp"

namespace tandem::detail {

/// Tells whether chosen buffers and images have changed since they were first noted.
///
/// A kernel's signature cannot tell: many kernels only read what they do not declare `const`. So before the
/// first kernel or lease that gets a noted buffer, its checksum is queued. Nothing waits for that unless the
/// buffer is noted again. For any other use, the declaration decides.
class ChangeWatch {
 public:
  explicit ChangeWatch(Residency& residency) : residency_(residency) {}

  /// Starts to watch the memory that `handle` keeps alive. If it is watched already, returns whether it has
  /// changed.
  bool note(const Arg& handle, Entry& entry);
  bool note(const Arg& handle, ExternalMemory& memory, ByteRange range);
  void clear() { watched_.clear(); }

  /// Must precede each kernel or lease. The entry must be on the device, and the memory not yet prepared.
  void before_use(Entry& entry, Access access);
  void before_use(ExternalMemory& memory, Access access);

 private:
  struct Watched {
    Arg handle;
    std::uint64_t version = 0;
    /// How many bytes from the start are watched.
    Bytes bytes = 0;
    Checksum checksum;
  };

  /// The record of `memory`, if this use needs its checksum taken.
  Watched* lacking_checksum(const void* memory, std::uint64_t version, Access access);

  Residency& residency_;
  std::unordered_map<const void*, Watched> watched_;
};

}  // namespace tandem::detail
