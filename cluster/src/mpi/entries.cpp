// The ways from MPI into the library.

#include <tandem/cluster/mpi.hpp>

#include <cstdlib>

#include <tandem/core/error.hpp>

#include "job.hpp"
#include "mpi/mpi_network.hpp"

namespace tandem::cluster {
namespace {

bool is_mpi_initialised() {
  int is_initialised = 0;
  MPI_Initialized(&is_initialised);
  return is_initialised != 0;
}

void finalise_mpi() {
  int is_finalised = 0;
  MPI_Finalized(&is_finalised);
  if (is_finalised == 0) MPI_Finalize();
}

}  // namespace

std::unique_ptr<Network> network_of_all_ranks() {
  if (!is_mpi_initialised()) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    // The program may end by calling `exit`, and a rank that has not finalised counts as a failure.
    std::atexit(finalise_mpi);
  }
  return std::make_unique<MpiNetwork>(MPI_COMM_WORLD);
}

std::shared_ptr<engine::Team> team_of(MPI_Comm communicator) {
  if (!is_mpi_initialised() || communicator == MPI_COMM_NULL) {
    throw Error(
        ErrorCode::invalid_argument, "MPI",
        "Tandem was given a communicator that this process is not in. Call MPI_Init_thread first, and use "
        "only the ranks that belong to it.");
  }
  return Job::among(std::make_shared<MpiNetwork>(communicator));
}

int run(MPI_Comm communicator, const AppInfo& program, int argc, const char* const* argv,
        const std::function<void(App&)>& body) {
  return engine::run_in_team(team_of(communicator), program, argc, argv, body);
}

}  // namespace tandem::cluster
