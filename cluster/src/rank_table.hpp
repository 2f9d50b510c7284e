#pragma once

#include <tandem/cluster/ranks.hpp>

namespace tandem::cluster {

/// Draws the overlay's section with a row for each rank.
void draw_rank_table(std::span<const RankStatus> ranks);

}  // namespace tandem::cluster
