#pragma once

#include "sharing/hand_over.hpp"
#include "sharing/shared_read_verifier.hpp"

namespace tandem::detail {

/// Changes the transport while the program runs, because a sharing call has failed or the program has asked.
///
/// Either way, each object's contents first go to its GL half, which stays. Its OpenCL half is then dropped,
/// and the other transport makes a new one.
class Failover {
 public:
  Failover(Device& device, SharedObjects& objects, HandOver& hand_over, SharedReadVerifier& verifier,
           const SharingSettings& settings, TransportStatus& status)
      : device_(device),
        objects_(objects),
        hand_over_(hand_over),
        verifier_(verifier),
        settings_(settings),
        status_(status) {}

  /// Moves to host-copy for good, and rescues what only OpenCL has. Throws `contents_lost` if some of that
  /// cannot be rescued.
  void downgrade(const TransportFailure& failure);
  /// Moves to host-copy, or back to the verdict's transport. If that throws an Error, the old one stays in
  /// use.
  void force_host_copy(bool forced);

 private:
  void relink_all(bool forced);
  void unlink(SharedEntry& entry);
  [[noreturn]] void report_loss(std::span<SharedEntry* const> lost,
                                std::span<const std::string> managed_buffers);

  Device& device_;
  SharedObjects& objects_;
  HandOver& hand_over_;
  SharedReadVerifier& verifier_;
  const SharingSettings& settings_;
  TransportStatus& status_;
};

}  // namespace tandem::detail
