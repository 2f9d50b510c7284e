#pragma once

#include <mpi.h>

#include <optional>

#include "network.hpp"

namespace tandem::cluster {

/// No call here blocks within MPI. So rank 0 hears of a failure while it waits, and a rank that waits long
/// gives up its core.
class MpiNetwork final : public Network {
 public:
  explicit MpiNetwork(MPI_Comm communicator);
  ~MpiNetwork() override;
  MpiNetwork(const MpiNetwork&) = delete;
  MpiNetwork& operator=(const MpiNetwork&) = delete;

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  std::string host() const override;

  std::vector<std::string> exchange(std::string_view occasion, std::string_view message) override;
  void shuffle(const Parcels& sent, Parcels& received) override;
  void start_send(int peer, int tag, std::span<const std::byte> bytes) override;
  void start_receive(int peer, int tag, std::span<std::byte> bytes) override;
  void finish_transfers() override;
  void break_off(std::exception_ptr cause, std::shared_ptr<void> memory) override;

  bool claim_failure() override;
  void tell_of(const RemoteFailure& failure) override;
  [[noreturn]] void abort(int exit_status) override;

 private:
  MPI_Request* new_request() { return &requests_.emplace_back(); }
  /// In rank 0, receives what another rank has passed to `tell_of`. Returns whether there has been any.
  bool hears_of_failure();
  /// Listens for this long, and returns the lowest rank that has claimed a failure meanwhile.
  std::optional<int> lowest_claim(std::chrono::milliseconds duration);

  MPI_Comm data_ = MPI_COMM_NULL;
  /// Carries only the messages about failures.
  MPI_Comm alarms_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  std::vector<MPI_Request> requests_;
  std::exception_ptr broken_;
  std::shared_ptr<void> abandoned_memory_;
  std::optional<RemoteFailure> heard_;
  /// What `tell_of` is sending. Only the rank that has shown its failure has it.
  std::string told_;
};

}  // namespace tandem::cluster
