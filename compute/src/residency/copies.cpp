#include "residency/copies.hpp"

namespace tandem::detail {

Place Copies::nearest_off_device() const {
  if (are_zeros_) return Place::zeros;
  if (is_packed_) return Place::packed;
  if (host_) return Place::host;
  return disk_ ? Place::disk : Place::source;
}

void Copies::evicted() {
  is_on_device_ = false;
  is_unverified_ = false;
}

void Copies::host_copy_dropped() {
  early_spill_.reset();
  host_.reset();
}

void Copies::produced(HostBlock kept) {
  // A source may differ in the last bits from one run to the next, so the old checksum no longer applies.
  checksum_ = nullptr;
  host_ = std::move(kept);
}

void Copies::written_on_device(std::uint64_t number) {
  drop_copies_off_device();
  is_on_device_ = true;
  is_unverified_ = false;
  ++version_;
  last_device_write_ = number;
}

void Copies::perhaps_written_on_device(std::uint64_t number) {
  may_be_written_ = true;
  ++version_;
  last_device_write_ = number;
}

void Copies::written_on_host() { replaced_off_device(std::move(host_), {}); }

void Copies::replaced_off_device(HostBlock host, SpillRecord disk) {
  drop_copies_off_device();
  host_ = std::move(host);
  disk_ = std::move(disk);
  ++version_;
}

void Copies::cleared_off_device() {
  drop_copies_off_device();
  are_zeros_ = true;
  ++version_;
}

void Copies::verified(Comparison found, bool has_readers) {
  if (found != Comparison::same) drop_copies_off_device();
  is_unverified_ = has_readers;
  may_be_written_ = false;
}

void Copies::drop_copies_off_device() {
  are_zeros_ = false;
  may_be_written_ = false;
  is_packed_ = false;
  host_copy_dropped();
  disk_.reset();
  source_ = nullptr;
  checksum_ = nullptr;
}

}  // namespace tandem::detail
