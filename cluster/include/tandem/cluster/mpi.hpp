#pragma once

// For a program that calls MPI itself. MPI must be initialised, with at least MPI_THREAD_FUNNELED, and Tandem
// leaves it so. Tandem works in a duplicate of the communicator, so its messages never meet the program's.

#include <mpi.h>

#include <memory>

#include <tandem/cluster/ranks.hpp>

namespace tandem::cluster {

/// Does what the other `run` does, among the ranks of `communicator`.
int run(MPI_Comm communicator, const AppInfo& program, int argc, const char* const* argv,
        const std::function<void(App&)>& body);

/// Returns the value for AppOptions::team, for a program that makes its own App. Every rank of `communicator`
/// must call it. If such an App of several ranks closes with a failure, the job is aborted.
std::shared_ptr<engine::Team> team_of(MPI_Comm communicator);

}  // namespace tandem::cluster
