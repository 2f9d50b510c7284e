// The ways from MPI into the library.

#include <tandem/cluster/mpi.hpp>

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

}  // namespace

std::unique_ptr<Network> network_of_all_ranks() {
  const bool starts_mpi = !is_mpi_initialised();
  int provided = 0;
  if (starts_mpi) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  return std::make_unique<MpiNetwork>(MPI_COMM_WORLD, starts_mpi);
}

std::shared_ptr<engine::Team> team_of(MPI_Comm communicator) {
  if (!is_mpi_initialised() || communicator == MPI_COMM_NULL) {
    throw Error(
        ErrorCode::invalid_argument, "MPI",
        "Tandem was given a communicator that this process is not in. Call MPI_Init_thread first, and use "
        "only the ranks that belong to it.");
  }
  return Job::among(std::make_shared<MpiNetwork>(communicator, false));
}

int run(MPI_Comm communicator, const AppInfo& program, int argc, const char* const* argv,
        const std::function<void(App&)>& body) {
  return engine::run_in_team(team_of(communicator), program, argc, argv, body);
}

}  // namespace tandem::cluster
