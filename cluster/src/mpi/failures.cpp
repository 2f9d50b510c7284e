// How a job ends when ranks fail. The others may be in a long kernel or in the program's own MPI calls, so
// nothing here waits for an answer.
//
//  1. A rank that fails sends a claim to all. The first to claim shows its message. Of several that claim at
//     once, the lowest rank does.
//  2. That rank tells rank 0, whose next wait throws.
//  3. Rank 0 finishes its outputs and aborts the job. If it does not come to that, a failed rank aborts it.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <tandem/engine/detail/message.hpp>

#include "mpi/mpi_network.hpp"

namespace tandem::cluster {
namespace {

constexpr int claim_tag = 0;
constexpr int cause_tag = 1;

/// How long a message that has arrived may take to be noticed, one that is on its way may take to arrive, and
/// rank 0 may take over its outputs.
constexpr std::chrono::milliseconds noticing_time(20);
constexpr std::chrono::milliseconds travel_time(250);
constexpr std::chrono::milliseconds closing_time(2000);

/// Calls `is_over` every millisecond, until it returns true or the time has passed.
template <class Check>
void poll_for(std::chrono::milliseconds duration, Check is_over) {
  const auto end = std::chrono::steady_clock::now() + duration;
  while (!is_over() && std::chrono::steady_clock::now() < end)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

void send_unconfirmed(std::string_view text, int peer, int tag, MPI_Comm communicator) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(text.data(), static_cast<int>(text.size()), MPI_CHAR, peer, tag, communicator, &request);
  MPI_Request_free(&request);
}  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): a request that is freed needs no wait.

/// Receives a message that has arrived, and returns its sender and its text.
std::optional<std::pair<int, std::string>> receive_any(int tag, MPI_Comm communicator) {
  int has_arrived = 0;
  MPI_Status status{};
  MPI_Iprobe(MPI_ANY_SOURCE, tag, communicator, &has_arrived, &status);
  if (has_arrived == 0) return std::nullopt;
  int length = 0;
  MPI_Get_count(&status, MPI_CHAR, &length);
  std::string text(length, '\0');
  MPI_Recv(text.data(), length, MPI_CHAR, status.MPI_SOURCE, tag, communicator, MPI_STATUS_IGNORE);
  return std::pair(status.MPI_SOURCE, text);
}

}  // namespace

bool MpiNetwork::hears_of_failure() {
  if (rank_ != 0 || heard_) return heard_.has_value();
  if (const auto message = receive_any(cause_tag, alarms_)) {
    const auto [cause, exit_status] = engine::from_message<std::pair<std::string, int>>(message->second);
    heard_ = {cause, exit_status};
  }
  return heard_.has_value();
}

std::optional<int> MpiNetwork::lowest_claim(std::chrono::milliseconds duration) {
  std::optional<int> lowest;
  poll_for(duration, [&] {
    while (const auto claim = receive_any(claim_tag, alarms_))
      lowest = std::min(lowest.value_or(size_), claim->first);
    return false;
  });
  return lowest;
}

bool MpiNetwork::claim_failure() {
  if (heard_) return false;
  if (lowest_claim(noticing_time)) {
    // Rank 0 must not abort the job before the message is out.
    if (rank_ == 0) poll_for(closing_time, [this] { return hears_of_failure(); });
    return false;
  }
  for (int peer = 0; peer < size_; ++peer) {
    if (peer != rank_) send_unconfirmed("", peer, claim_tag, alarms_);
  }
  return lowest_claim(travel_time).value_or(size_) > rank_;
}

void MpiNetwork::tell_of(const RemoteFailure& failure) {
  told_ = engine::to_message(std::pair(failure.cause, failure.exit_status));
  if (rank_ != 0) send_unconfirmed(told_, 0, cause_tag, alarms_);
}

void MpiNetwork::abort(int exit_status) {
  std::fflush(nullptr);
  // Listening keeps this rank's own messages moving.
  if (rank_ != 0) lowest_claim(told_.empty() ? 2 * closing_time : closing_time);
  MPI_Abort(data_, heard_ ? heard_->exit_status : exit_status);
  std::_Exit(exit_status);
}

}  // namespace tandem::cluster
