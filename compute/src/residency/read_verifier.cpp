#include "residency/read_verifier.hpp"

#include <fmt/format.h>

namespace tandem::detail {

void ReadVerifier::begin_unverified_read(Entry& entry) {
  Copies& copies = entry.copies;
  if (copies.is_unverified()) return;
  copies.exposed_to_reader();
  if (copies.checksum() || !copies.has_copy_off_device() || entry.shape.image) return;
  copies.checksummed(copies.are_zeros() ? Checksummer::of_zeros()
                                        : checksummer_.start(entry.memory(), entry.bytes()));
  entry.note_use(timeline_.issue());
}

bool ReadVerifier::begin_possible_write(Entry& entry) {
  const Copies& copies = entry.copies;
  // A program that fits never pays for a checksum of what it writes.
  const bool is_under_pressure = entry.evictions() != 0 || copies.host() || copies.disk();
  if (!is_under_pressure || !copies.has_copy_off_device() || copies.are_zeros() || entry.shape.image ||
      entry.is_fixed() || !entry.write_check.is_due(entry.evictions())) {
    return false;
  }
  begin_unverified_read(entry);
  return true;
}

void ReadVerifier::verify_copies(Entry& entry) {
  Copies& copies = entry.copies;
  if (!copies.is_unverified()) return;
  // A kernel that may write is confirmed first, since its failure makes the other copies worthless.
  const bool may_be_written = copies.may_be_written();
  const Checksum later = copies.has_copy_off_device() && copies.checksum()
                             ? checksummer_.start(entry.memory(), entry.bytes())
                             : nullptr;
  const Comparison found = may_be_written ? checksummer_.compare(copies.checksum(), later)
                                          : checksummer_.compare_unconfirmed(copies.checksum(), later);
  entry.last_verified_use = entry.last_use();
  // The checksum's events may still hold the block, and one that failed halfway may still be reading it.
  if (copies.checksum()) entry.note_use(timeline_.last_issued());
  if (may_be_written)
    found == Comparison::same ? entry.write_check.gained()
                              : entry.write_check.gained_nothing(entry.evictions());
  copies.verified(found, entry.is_exposed());
  if (found != Comparison::same) backing_.requeue(entry);
  if (found == Comparison::different && !may_be_written) warn_of_undeclared_write(entry.name);
}

void ReadVerifier::warn_of_undeclared_write(const std::string& name) {
  const std::string text = fmt::format(
      "'{}' was changed by a use that was declared only to read it. The change is kept. Run with --check to "
      "find the use.",
      name);
  // A chunked buffer would otherwise give one warning for each chunk.
  std::exchange(has_warned_, true) ? log_.debug(text) : log_.warning(text);
}

}  // namespace tandem::detail
