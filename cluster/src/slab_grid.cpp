#include <tandem/cluster/slab_grid.hpp>

#include <algorithm>

#include "grid_share.hpp"
#include "whole_arrays.hpp"

namespace tandem::cluster {

SlabGrid::SlabGrid(App& app, const SlabGridOptions& options)
    : share_(std::make_shared<GridShare>(app, options)) {}

void SlabGrid::advance(std::uint64_t count, const tandem::SlabGrid::Step& step) const {
  share_->advance(count, step);
}

std::uint64_t SlabGrid::steps() const { return share_->local.steps(); }

Grid SlabGrid::part(const DynamicGridArray& array) const {
  share_->require_own(array);
  if (!share_->network) return {.values = array};
  const LayerSplit& split = share_->split;
  const ElementRange own = split.own(share_->rank);
  const glm::ivec3 whole(share_->whole.size.width, share_->whole.size.height, share_->whole.size.depth);
  GridPart part{.whole = whole, .own = {.max = whole}};
  part.own.min[split.axis()] = static_cast<int>(own.first);
  part.own.max[split.axis()] = static_cast<int>(own.first + own.count);
  part.corner[split.axis()] =
      static_cast<int>(own.first) - static_cast<int>(split.lower_margin(share_->rank));
  return {.values = array, .part = part};
}

void SlabGrid::with_whole(const DynamicGridArray& array,
                          const std::function<void(const Storable&)>& use) const {
  share_->require_own(array);
  with_whole_arrays(share_->network.get(), {{share_.get(), array}},
                    [&](std::span<const Storable> wholes) { use(wholes.front()); });
}

tandem::SlabGrid& SlabGrid::local() const { return share_->local; }

void SlabGrid::note_array(bool is_constant) const {
  if (!is_constant) share_->changing.push_back(share_->local.arrays().back());
}

std::function<void(ElementRange, const SlabGrid::RunVisitor&)> SlabGrid::run_finder() const {
  return [split = share_->split, rank = share_->rank](ElementRange piece, const RunVisitor& visit) {
    // The one cell of a rank without layers is never shown.
    if (split.own(rank).count == 0) return;
    const std::size_t cells = split.layer_cells();
    for (std::size_t done = 0; done < piece.count;) {
      const std::size_t first =
          split.in_whole(rank, (piece.first + done) / cells) * cells + (piece.first + done) % cells;
      const std::size_t count = std::min(piece.count - done, split.layers() * cells - first);
      visit({done, count}, first);
      done += count;
    }
  };
}

}  // namespace tandem::cluster
