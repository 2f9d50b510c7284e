#pragma once

#include <chrono>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/core/bytes.hpp>

namespace tandem::cluster {

/// Words for each of the ranks, or from each. Those of a rank start at its offset.
struct Parcels {
  std::vector<std::uint64_t> words;
  std::vector<int> offsets;
  std::vector<int> counts;
};

/// Why another rank has failed, once it has shown that to the user.
struct RemoteFailure {
  std::string cause;
  int exit_status = 1;
};

/// What the library needs of MPI. Every call that waits throws in rank 0 once another rank has told it of a
/// failure.
class Network {
 public:
  virtual ~Network() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual std::string host() const = 0;

  /// Returns each rank's message. It throws unless all name the same `occasion`, so that ranks which are out
  /// of step do not wait for each other for ever. Every other transfer follows a call of this.
  /// If any names engine::no_room_occasion, all throw engine::NoRoomInTeam, and are still in step.
  virtual std::vector<std::string> exchange(std::string_view occasion, std::string_view message) = 0;
  /// Sends each rank its parcel, and fills `received` with theirs.
  virtual void shuffle(const Parcels& sent, Parcels& received) = 0;

  /// These two start a transfer, which ends in `finish_transfers`. Those with one peer and tag arrive in
  /// order.
  virtual void start_send(int peer, int tag, std::span<const std::byte> bytes) = 0;
  virtual void start_receive(int peer, int tag, std::span<std::byte> bytes) = 0;
  virtual void finish_transfers() = 0;
  /// Makes every later `exchange` throw `cause`, and keeps the memory of unfinished transfers alive.
  virtual void break_off(std::exception_ptr cause, std::shared_ptr<void> memory) = 0;

  /// Returns whether this rank is the one to show its failure, of all that have failed.
  virtual bool claim_failure() = 0;
  /// Lets rank 0 finish its outputs.
  virtual void tell_of(const RemoteFailure& failure) = 0;
  /// Ends the job. Other ranks first give rank 0 a moment to do that.
  [[noreturn]] virtual void abort(int exit_status) = 0;

  /// The totals so far of the time in calls that wait, and of the bytes for other ranks.
  std::chrono::steady_clock::duration waited{};
  Bytes bytes_sent = 0;
};

/// Returns the network of all ranks, and starts MPI for it if the program has not. Throws `unsupported` in a
/// build without MPI.
std::unique_ptr<Network> network_of_all_ranks();

}  // namespace tandem::cluster
