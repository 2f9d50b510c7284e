#pragma once

#include "sharing/gl_checksummer.hpp"
#include "sharing/shared_entry.hpp"

namespace tandem::detail {

/// Finds writes to shared objects that nobody declared.
///
/// A kernel can write through a const pointer, and a shader to what `gl.read` gave it. If an object has a
/// separate copy on each side, the other copy would miss that write. So a checksum is computed before the
/// first such use, and again before the other side trusts its copy. An object that is shared in place needs
/// neither.
class SharedReadVerifier {
 public:
  explicit SharedReadVerifier(Device& device) : device_(device) {}

  /// Must precede a declared read of `range` by the program's own code, once the range is current on that
  /// side.
  void begin_unverified_read(SharedEntry& entry, Side side, ByteRange range);
  /// Must follow such a read by OpenCL. If no checksum covers the range, it counts as written.
  static void end_unverified_cl_read(SharedEntry& entry, ByteRange range);
  /// Compares the checksums now, if this use depends on the answer. That waits for the side that was read.
  void verify_before_use(SharedEntry& entry, Side side, Access access, ByteRange range);

 private:
  /// Marks what the entry's unverified read has changed as newer on its side.
  void verify_read(SharedEntry& entry);

  Device& device_;
  std::unique_ptr<GlChecksummer> gl_checksummer_;  // built when it is first needed
};

}  // namespace tandem::detail
