#pragma once

#include <tandem/engine/detail/packed_layer.hpp>

#include "network.hpp"

namespace tandem::cluster {

/// Combines the ranks' layers by *direct send*. Row y belongs to rank y modulo the number of ranks. Each rank
/// sends every other one its rows, merges its own, and sends those to rank 0. So it sends about one layer,
/// however many ranks there are.
class Compositor {
 public:
  /// Does what Team::combine describes, on up to `threads` threads.
  void combine(Network& network, const engine::PackedLayer& layer, bool is_for_all, std::size_t threads);

 private:
  Parcels outgoing_;
  Parcels incoming_;
};

}  // namespace tandem::cluster
