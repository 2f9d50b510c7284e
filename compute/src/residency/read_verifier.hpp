#pragma once

#include "residency/backing_store.hpp"
#include "residency/checksummer.hpp"

namespace tandem::detail {

/// Finds writes to managed buffers that nobody declared, and declared writes that changed nothing.
///
/// A kernel can write through a const pointer, and a library through a lease for reading. That matters only
/// while the buffer has a copy off the device, which would then be stale. So a checksum is computed on the
/// device before the first such use, and again before that copy is read or the device's copy is dropped.
///
/// Ported kernels seldom say `const`, so the same check spares the write-back of a buffer that they only
/// read. It waits for the kernels, so it is made ever more seldom for a buffer that does change.
class ReadVerifier {
 public:
  ReadVerifier(const Logger& log, Timeline& timeline, Checksummer& checksummer, BackingStore& backing)
      : log_(log), timeline_(timeline), checksummer_(checksummer), backing_(backing) {}

  /// Must precede a use by the program's own code that is declared to read. The entry must be on the device.
  void begin_unverified_read(Entry& entry);
  /// Must precede a kernel that may write. Returns whether the copies off the device are worth verifying
  /// afterwards, rather than dropping.
  bool begin_possible_write(Entry& entry);
  /// Drops the copies off the device if such a use may have made them stale. Finding out waits for the
  /// kernels.
  void verify_copies(Entry& entry);
  void warn_of_undeclared_write(const std::string& name);

 private:
  const Logger& log_;
  Timeline& timeline_;
  Checksummer& checksummer_;
  BackingStore& backing_;
  bool has_warned_ = false;
};

}  // namespace tandem::detail
