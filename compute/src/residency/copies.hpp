#pragma once

#include <future>

#include <tandem/compute/buffer.hpp>
#include <tandem/compute/detail/checksum.hpp>

#include "tiers/host_heap.hpp"
#include "tiers/spill_file.hpp"

namespace tandem::detail {

/// A copy on the host that is being written to the disk in the background, ahead of need.
struct EarlySpill {
  SpillRecord record;
  /// Destroying it waits for the writing.
  std::future<void> written;
};

/// Says which copies of one buffer are valid, and owns those that are off the device.
///
/// At least one copy is always valid. Each change of state is a method that is named for what has happened,
/// and is called only once that has succeeded, so a failed transfer changes nothing.
class Copies {
 public:
  /// A new buffer, which holds zeros unless it has a source.
  explicit Copies(Source<std::byte> source) : are_zeros_(!source), source_(std::move(source)) {}

  /// Whether the contents are known to be all zeros, which counts as a copy off the device.
  bool are_zeros() const { return are_zeros_; }
  bool is_on_device() const { return is_on_device_; }
  // Each of these three is empty unless it is a valid copy.
  const HostBlock& host() const { return host_; }
  const SpillRecord& disk() const { return disk_; }
  const Source<std::byte>& source() const { return source_; }
  /// Whether the buffer's packed copy is valid. Wherever that is, it counts as a copy off the device.
  bool is_packed() const { return is_packed_; }
  /// Whether eviction can drop the device's copy with no write-back, once it is verified to be unchanged.
  bool has_copy_off_device() const { return are_zeros_ || is_packed_ || host_ || disk_ || source_; }
  /// Whether the copy on the host can be dropped without losing the contents.
  bool is_host_copy_redundant() const { return is_on_device_ || is_packed_ || disk_ || source_; }
  /// The copy off the device that is fastest to read. There must be one.
  Place nearest_off_device() const;

  /// Whether a use that was declared to read may have written the device's copy, and so made the others
  /// stale.
  bool is_unverified() const { return is_unverified_; }
  /// Whether a kernel that may write has used it since. A change is then expected, and no fault.
  bool may_be_written() const { return may_be_written_; }
  /// The checksum of the copies off the device. It is null until such a use has needed it.
  const Checksum& checksum() const { return checksum_; }
  /// Grows with each declared write.
  std::uint64_t version() const { return version_; }
  /// Also grows with each declared read by the program's own code.
  std::uint64_t revision() const { return version_ + untrusted_reads_; }
  /// The number that `written_on_device` was last given, or 0.
  std::uint64_t last_device_write() const { return last_device_write_; }

  // The contents have moved.

  /// The buffer's block on the device has been filled from another copy.
  void restored() { is_on_device_ = true; }
  /// The buffer has given up its block.
  void evicted();
  /// The device's copy has been downloaded into `host`.
  void written_back(HostBlock host) { host_ = std::move(host); }
  /// The contents have been written to the disk.
  void spilled(SpillRecord disk) { disk_ = std::move(disk); }
  /// The device's copy has been packed.
  void packed() { is_packed_ = true; }
  /// The packed copy is no longer worth its room. The caller has made sure that another copy exists.
  void packed_copy_dropped() { is_packed_ = false; }
  /// The host needs the memory of its copy. The caller has made sure that another copy exists.
  void host_copy_dropped();
  /// The writing of the host's copy to the disk, if that has begun. It is cancelled when that copy goes, and
  /// must be before it is changed in place.
  std::unique_ptr<EarlySpill>& early_spill() { return early_spill_; }
  /// The source has produced the contents again. `kept` holds them, or is empty if the host keeps no copy.
  void produced(HostBlock kept);

  // The contents have changed, so that only the named copy is valid.

  /// A command that writes the device's copy has been queued. `number` is its place among all such writes.
  void written_on_device(std::uint64_t number);
  /// That command filled the whole buffer with zeros, so the zeros are a valid copy too.
  void cleared_on_device() { are_zeros_ = true; }
  /// The buffer is off the device, and its copy on the host has been changed in place.
  void written_on_host();
  /// The buffer is off the device, and its new contents are in one of these.
  void replaced_off_device(HostBlock host, SpillRecord disk);
  /// The buffer is off the device, and has been filled with zeros.
  void cleared_off_device();

  // A use that was declared to read may have changed the contents. ReadVerifier explains this.

  /// Such a use is about to be queued.
  void exposed_to_reader() { is_unverified_ = true; }
  /// The use was a kernel whose signature allows it to write. It counts as a write, as in
  /// `written_on_device`, but the other copies are kept until they have been verified.
  void perhaps_written_on_device(std::uint64_t number);
  /// That use is by the program's own code.
  void read_untrusted() { ++untrusted_reads_; }
  /// The checksum of the contents before that use has been queued.
  void checksummed(Checksum checksum) { checksum_ = std::move(checksum); }
  /// The device's copy has been compared with that checksum. Unless it is the same, the other copies are
  /// dropped. While `has_readers`, more such uses may follow unannounced.
  void verified(Comparison found, bool has_readers);

 private:
  void drop_copies_off_device();

  bool are_zeros_;
  bool is_on_device_ = false;
  bool is_unverified_ = false;
  bool may_be_written_ = false;
  bool is_packed_ = false;
  HostBlock host_;
  std::unique_ptr<EarlySpill> early_spill_;
  SpillRecord disk_;
  Source<std::byte> source_;
  Checksum checksum_;
  std::uint64_t version_ = 0;
  std::uint64_t untrusted_reads_ = 0;
  std::uint64_t last_device_write_ = 0;
};

}  // namespace tandem::detail
