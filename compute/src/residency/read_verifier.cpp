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

void ReadVerifier::verify_copies(Entry& entry) {
  Copies& copies = entry.copies;
  if (!copies.is_unverified()) return;
  const Comparison found = copies.has_copy_off_device()
                               ? checksummer_.compare(copies.checksum(), entry.memory(), entry.bytes())
                               : Comparison::unknown;
  // A checksum that failed halfway may still be reading the block.
  if (found != Comparison::same && copies.checksum()) entry.note_use(timeline_.issue());
  copies.verified(found, entry.is_exposed());
  if (found != Comparison::same) backing_.requeue(entry);
  if (found == Comparison::different) warn_of_undeclared_write(entry.name);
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
