// How ranks pass data. failures.cpp has the rest of MpiNetwork.

#include <algorithm>
#include <array>
#include <numeric>
#include <thread>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/engine/detail/team.hpp>

#include "mpi/mpi_network.hpp"

namespace tandem::cluster {
namespace {

/// MPI counts in ints, so a longer transfer goes in pieces.
constexpr std::size_t most_message_bytes = gib;

std::vector<int> offsets_of(const std::vector<int>& counts) {
  std::vector<int> offsets(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  return offsets;
}

}  // namespace

MpiNetwork::MpiNetwork(MPI_Comm communicator) {
  for (MPI_Comm* own : {&data_, &alarms_}) {
    MPI_Comm_dup(communicator, own);
    MPI_Comm_set_errhandler(*own, MPI_ERRORS_ARE_FATAL);
  }
  MPI_Comm_rank(data_, &rank_);
  MPI_Comm_size(data_, &size_);
}

MpiNetwork::~MpiNetwork() {
  int is_finalised = 0;
  MPI_Finalized(&is_finalised);
  if (is_finalised != 0) return;
  MPI_Comm_free(&data_);
  MPI_Comm_free(&alarms_);
}

std::string MpiNetwork::host() const {
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  return {name.data(), static_cast<std::size_t>(length)};
}

std::vector<std::string> MpiNetwork::exchange(std::string_view occasion, std::string_view message) {
  if (broken_) std::rethrow_exception(broken_);
  const std::string own = std::string(occasion).append(1, '\0').append(message);
  const auto length = static_cast<int>(own.size());
  std::vector<int> lengths(size_);
  MPI_Iallgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, data_, new_request());
  finish_transfers();
  const std::vector<int> offsets = offsets_of(lengths);
  std::string all(offsets.back() + lengths.back(), '\0');
  MPI_Iallgatherv(own.data(), length, MPI_CHAR, all.data(), lengths.data(), offsets.data(), MPI_CHAR, data_,
                  new_request());
  finish_transfers();
  bytes_sent += (sizeof length + own.size()) * (size_ - 1);

  std::vector<std::string_view> occasions;
  std::vector<std::string> messages;
  for (int peer = 0; peer < size_; ++peer) {
    const std::string_view theirs = std::string_view(all).substr(offsets[peer], lengths[peer]);
    occasions.push_back(theirs.substr(0, theirs.find('\0')));
    messages.emplace_back(theirs.substr(occasions.back().size() + 1));
    if (occasions.back() == engine::no_room_occasion)
      throw engine::NoRoomInTeam(
          "MPI", fmt::format("rank {} has no room for the picture: {}", peer, messages.back()));
  }
  for (int peer = 0; peer < size_; ++peer) {
    if (const std::string_view named = occasions[peer]; named != occasion) {
      broken_ = std::make_exception_ptr(make_error(ErrorCode::invalid_argument, "MPI",
                                                   "this rank has come to {}, and rank {} to {}. All ranks "
                                                   "must make the same calls in the same order.",
                                                   occasion, peer, named));
      std::rethrow_exception(broken_);
    }
  }
  return messages;
}

void MpiNetwork::shuffle(const Parcels& sent, Parcels& received) {
  received.counts.resize(size_);
  MPI_Ialltoall(sent.counts.data(), 1, MPI_INT, received.counts.data(), 1, MPI_INT, data_, new_request());
  finish_transfers();
  received.offsets = offsets_of(received.counts);
  // It never shrinks, so that it is not filled with zeros again.
  received.words.resize(
      std::max<std::size_t>(received.words.size(), received.offsets.back() + received.counts.back()));
  MPI_Ialltoallv(sent.words.data(), sent.counts.data(), sent.offsets.data(), MPI_UINT64_T,
                 received.words.data(), received.counts.data(), received.offsets.data(), MPI_UINT64_T, data_,
                 new_request());
  finish_transfers();
  for (int peer = 0; peer < size_; ++peer)
    bytes_sent += peer != rank_ ? sizeof(int) + sizeof(std::uint64_t) * sent.counts[peer] : 0;
}

void MpiNetwork::start_send(int peer, int tag, std::span<const std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += most_message_bytes) {
    const auto count = static_cast<int>(std::min(bytes.size() - done, most_message_bytes));
    MPI_Isend(&bytes[done], count, MPI_BYTE, peer, tag, data_, new_request());
  }
  bytes_sent += bytes.size();
}

void MpiNetwork::start_receive(int peer, int tag, std::span<std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += most_message_bytes) {
    const auto count = static_cast<int>(std::min(bytes.size() - done, most_message_bytes));
    MPI_Irecv(&bytes[done], count, MPI_BYTE, peer, tag, data_, new_request());
  }
}

void MpiNetwork::finish_transfers() {
  using Clock = std::chrono::steady_clock;
  // Data moves only while MPI is being called, so the naps begin once most transfers would have ended.
  constexpr std::chrono::milliseconds eager_time(20);
  constexpr std::chrono::microseconds nap(100);
  const Clock::time_point start = Clock::now();
  for (int are_done = 0;;) {
    MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &are_done, MPI_STATUSES_IGNORE);
    if (are_done != 0) break;
    if (hears_of_failure()) {
      // The transfers are left unfinished, which is safe because the next call of MPI is the abort.
      broken_ = std::make_exception_ptr(Error(ErrorCode::closed, "MPI", heard_->cause));
      std::rethrow_exception(broken_);
    }
    if (Clock::now() - start < eager_time) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(nap);
    }
  }
  requests_.clear();
  waited += Clock::now() - start;
}

void MpiNetwork::break_off(std::exception_ptr cause, std::shared_ptr<void> memory) {
  if (!broken_) broken_ = std::move(cause);
  abandoned_memory_ = std::move(memory);
}

}  // namespace tandem::cluster
