// Residency: finding writes that nobody declared.
//
// A kernel can write through a const pointer, and a library through a lease for reading. That matters only
// while the buffer has a copy off the device, which would then be stale. So a checksum is taken before the
// first such use, and again before that copy is read or the device's is dropped.

#include <fmt/format.h>

#include "memory/residency.hpp"

namespace tandem::detail {

void Residency::begin_unverified_read(Entry& entry) {
  const bool is_first = !std::exchange(entry.is_unverified, true);
  if (!is_first || entry.checksum || !entry.has_copy_off_device() || entry.shape.image) return;
  entry.checksum =
      entry.is_zeros ? Checksummer::of_zeros() : checksummer_.start(entry.block.memory.get(), entry.bytes());
  entry.block.last_use = timeline_.issue();
}

void Residency::verify_copies(Entry& entry) {
  if (!entry.is_unverified) return;
  const Comparison found = entry.has_copy_off_device()
                               ? checksummer_.compare(entry.checksum, entry.block.memory.get(), entry.bytes())
                               : Comparison::unknown;
  if (found != Comparison::same) {
    // A checksum that failed halfway may still be reading the block.
    if (entry.checksum) entry.block.last_use = timeline_.issue();
    backing_.drop_copies(entry);
  }
  if (found == Comparison::different) warn_of_undeclared_write(entry.name);
  entry.is_unverified = entry.is_exposed();
}

void Residency::warn_of_undeclared_write(const std::string& name) {
  const std::string text = fmt::format(
      "'{}' was changed by a use that was declared only to read it. The change is kept. Run with --check to "
      "find the use.",
      name);
  // A chunked buffer would otherwise give one warning for each chunk.
  std::exchange(has_warned_of_write_, true) ? driver_.log().debug(text) : driver_.log().warning(text);
}

}  // namespace tandem::detail
