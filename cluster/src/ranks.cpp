#include <tandem/cluster/ranks.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>

#include <tandem/core/detail/desktop.hpp>

#include "job.hpp"
#include "layer_split.hpp"

namespace tandem::cluster {
namespace {

/// Launchers give each rank one of these. Without one, Open MPI would start a daemon and open ports for a
/// single rank.
bool was_launched() {
  return std::ranges::any_of(std::array{"PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK"},
                             [](const char* variable) { return std::getenv(variable) != nullptr; });
}

}  // namespace

int run(const AppInfo& program, int argc, const char* const* argv, const std::function<void(App&)>& body) {
  if (!was_launched()) return tandem::run(program, argc, argv, body);
  std::shared_ptr<Network> network;
  try {
    network = network_of_all_ranks();
  } catch (const Error& error) {
    announce_failure(program.name, error.what());
    return 1;
  }
  return engine::run_in_team(Job::among(network), program, argc, argv, body);
}

int rank(const App& app) {
  const std::shared_ptr<Network> network = Job::network_of(app);
  return network ? network->rank() : 0;
}

int rank_count(const App& app) {
  const std::shared_ptr<Network> network = Job::network_of(app);
  return network ? network->size() : 1;
}

ElementRange own_range(const App& app, std::size_t count) {
  return even_part(count, rank_count(app), rank(app));
}

std::span<const RankStatus> statuses(const App& app) {
  const Job* const job = Job::of(app);
  return job != nullptr ? job->statuses() : std::span<const RankStatus>();
}

}  // namespace tandem::cluster
