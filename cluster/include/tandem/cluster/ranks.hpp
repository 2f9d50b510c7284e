#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>

#include <tandem/engine/run.hpp>

/// Shares a program's data and its picture among processes, which MPI calls ranks.
namespace tandem::cluster {

/// Does what tandem::run does, in each of the ranks that `mpirun` or `srun` has started. Without such a
/// launcher, the program is the only rank and MPI is not started.
///
/// Rank 0 has the window, the input and the outputs. Each rank draws its own data, and rank 0 gets one
/// picture of it all. If one of several ranks fails, this does not return: the job is aborted, after one
/// message.
int run(const AppInfo& program, int argc, const char* const* argv, const std::function<void(App&)>& body);

/// Returns this process's rank, which counts from 0.
int rank(const App& app);
/// Returns how many ranks there are.
int rank_count(const App& app);
/// Returns this rank's part of `count` things. The parts follow each other in the order of the ranks, and may
/// be empty.
ElementRange own_range(const App& app, std::size_t count);

/// One rank, as the latest frame left it.
struct RankStatus {
  /// The name of its machine.
  std::string host;
  /// The index and the name of its device.
  std::string device;
  /// Its ledger.
  MemoryStats memory;
  /// The time that it spent on the frame, other than in waiting for other ranks.
  std::chrono::duration<double, std::milli> busy{};
  /// The time from when all ranks had drawn until it had done its part in combining their pictures.
  std::chrono::duration<double, std::milli> combining{};
  /// What it sent to other ranks during the frame, halos included.
  Bytes sent = 0;
};

/// Returns each rank's status, in rank 0 of several. It is empty anywhere else, and is valid until the next
/// frame ends.
std::span<const RankStatus> statuses(const App& app);

}  // namespace tandem::cluster
