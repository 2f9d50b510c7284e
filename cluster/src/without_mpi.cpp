#include <tandem/core/error.hpp>

#include "network.hpp"

namespace tandem::cluster {

std::unique_ptr<Network> network_of_all_ranks() {
  throw Error(
      ErrorCode::unsupported, "MPI",
      "this program was started as a rank of a job, but Tandem was built without MPI. Install libopenmpi-dev "
      "and build it again, as `./run build` does.");
}

}  // namespace tandem::cluster
