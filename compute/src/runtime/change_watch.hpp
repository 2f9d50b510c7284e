#pragma once

#include <memory>
#include <unordered_map>

#include <tandem/compute/detail/external_memory.hpp>

#include "residency/residency.hpp"

namespace tandem::detail {

/// Tells whether chosen buffers and images have changed since they were first noted.
///
/// A kernel's signature is not enough, since many kernels only read what they do not declare `const`. So a
/// checksum is queued before the first kernel or lease that gets a noted buffer. Nothing waits for it unless
/// the buffer is noted again. For any other kind of use, the declared access decides.
class ChangeWatch {
 public:
  explicit ChangeWatch(Residency& residency) : residency_(residency) {}

  /// Starts to watch the memory that `handle` keeps alive. If it is watched already, returns whether it has
  /// changed.
  bool note(const std::shared_ptr<const void>& handle, Entry& entry);
  bool note(const std::shared_ptr<const void>& handle, ExternalMemory& memory, ByteRange range);
  void clear() { watched_.clear(); }

  /// Must precede each kernel or lease. The entry must be on the device, and the memory not yet prepared.
  void before_use(Entry& entry, Access access);
  void before_use(ExternalMemory& memory, Access access);

 private:
  struct Watched {
    std::shared_ptr<const void> handle;
    std::uint64_t version = 0;
    /// How many bytes from the start are watched.
    Bytes bytes = 0;
    Checksum checksum;
  };

  /// The record of `memory` if its checksum must be queued before this use, and otherwise null.
  Watched* lacking_checksum(const void* memory, std::uint64_t version, Access access);

  Residency& residency_;
  std::unordered_map<const void*, Watched> watched_;
};

}  // namespace tandem::detail
