#include "grid/slab_plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tandem::detail {
namespace {

// Times are counted in the bytes that a kernel could read and write meanwhile. These ratios are those of a
// GPU on a PCIe link, and only steer the choice.
constexpr double link_slowness = 25;
constexpr double launch_bytes = 4 * mib;
// A visit also copies a slab in, to its second buffer, and out.
constexpr double copies_per_visit = 3;

Layer whole_chunks(const GridMeasures& grid, Layer layers) {
  return (layers + grid.chunk_layers - 1) / grid.chunk_layers * grid.chunk_layers;
}

// While one slab is computed, the next one's chunks arrive, and two chunks are on their way out. A periodic
// grid also keeps the first layers as they were, for the last slab. One more layer is for the checks.
Bytes bytes_needed(const GridMeasures& grid, const SlabPlan& plan) {
  const Layer arriving = plan.core + 2 * whole_chunks(grid, plan.margin);
  return grid.slab_bytes(plan.slab_layers(grid)) + (arriving / grid.chunk_layers + 2) * grid.chunk_bytes() +
         (grid.edges == GridEdges::periodic ? plan.margin + 1 : 1) * grid.changing_bytes;
}

double time_of_pass(const GridMeasures& grid, const SlabPlan& plan, Bytes room) {
  const auto layer = static_cast<double>(grid.changing_bytes + grid.constant_bytes);
  const double data = layer * static_cast<double>(grid.layers);
  const auto staying = static_cast<double>(room - grid.slab_bytes(plan.slab_layers(grid)));
  const double moving = link_slowness * std::max(data - staying, 0.0);
  const double computing = static_cast<double>(plan.slabs(grid)) *
                           (static_cast<double>(plan.steps) + copies_per_visit) *
                           (layer * static_cast<double>(plan.slab_layers(grid)) + launch_bytes);
  // The two overlap, though never perfectly.
  return std::max(moving, computing) + std::min(moving, computing) / 4;
}

}  // namespace

Layers SlabPlan::core_of(const GridMeasures& grid, Layer slab) const {
  return {slab * core, std::min((slab + 1) * core, grid.layers)};
}

Layers SlabPlan::layers_of(const GridMeasures& grid, Layer slab) const {
  const auto [begin, end] = core_of(grid, slab);
  if (grid.edges == GridEdges::periodic) return {begin - margin, end + margin};
  return {std::max<Layer>(begin - margin, 0), std::min(end + margin, grid.layers)};
}

SlabPlan plan_slabs(const GridMeasures& grid, Bytes room, std::uint64_t steps, std::uint64_t most_steps) {
  const SlabPlan whole{.core = whole_chunks(grid, grid.layers)};
  const SlabPlan thinnest{.core = whole_chunks(grid, grid.margin_for(1)), .margin = grid.margin_for(1)};
  const bool fits_whole = grid.slab_bytes(grid.layers) + grid.chunk_bytes() <= room;
  if ((fits_whole && grid.layers <= grid.most_slab_layers) || thinnest.slab_layers(grid) >= grid.layers)
    return whole;

  SlabPlan best = thinnest;
  double least_time = std::numeric_limits<double>::infinity();
  const auto most = static_cast<Layer>(std::min({steps, most_steps, std::uint64_t{1024}}));
  for (Layer in_pass = 1; in_pass <= most; ++in_pass) {
    const Layer margin = grid.margin_for(in_pass);
    for (Layer core = whole_chunks(grid, margin); core < grid.layers;
         core = whole_chunks(grid, core + core / 16 + 1)) {
      const SlabPlan plan{core, in_pass, margin};
      if (bytes_needed(grid, plan) > room || plan.slab_layers(grid) > grid.most_slab_layers) break;
      const double passes = std::ceil(static_cast<double>(steps) / static_cast<double>(in_pass));
      const double time = passes * time_of_pass(grid, plan, room);
      if (time >= least_time) continue;
      least_time = time;
      best = plan;
    }
  }
  return best;
}

}  // namespace tandem::detail
