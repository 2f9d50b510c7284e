#include "layer_split.hpp"

#include <algorithm>
#include <limits>

namespace tandem::cluster {
namespace {

/// A volume's rays and gradients reach this far beyond a part.
constexpr std::size_t least_margin = 2;

}  // namespace

ElementRange even_part(std::size_t count, std::size_t parts, std::size_t index) {
  const std::size_t longer = count % parts;
  return {index * (count / parts) + std::min(index, longer), count / parts + (index < longer ? 1 : 0)};
}

LayerSplit::LayerSplit(const SlabGridOptions& whole, int ranks)
    : whole_(whole),
      layers_(axis() == 2 ? whole.size.depth : whole.size.height),
      layer_cells_(whole.size.width * (axis() == 2 ? whole.size.height : 1)) {
  holders_ =
      static_cast<int>(std::clamp<std::size_t>(layers_ / std::max(whole.halo + 1, least_margin), 1, ranks));
  if (holders_ == 1) return;
  // A round computes eight margins more than once. This keeps those to a quarter of the work, if it can.
  constexpr std::size_t most_steps = 16;
  const std::size_t steps = layers_ / holders_ / 32 / std::max<std::size_t>(whole.halo, 1);
  margin_ = std::max(
      std::max<std::size_t>(std::min({steps, most_steps, whole.most_steps_a_visit}), 1) * whole.halo + 1,
      least_margin);
}

std::uint64_t LayerSplit::steps_a_round() const {
  return margin_ == 0 || whole_.halo == 0 ? std::numeric_limits<std::uint64_t>::max()
                                          : (margin_ - 1) / whole_.halo;
}

ElementRange LayerSplit::own(int rank) const {
  return rank < holders_ ? even_part(layers_, holders_, rank) : ElementRange();
}

std::optional<int> LayerSplit::neighbour(int rank, Side side) const {
  const int next = side == Side::lower ? rank - 1 : rank + 1;
  const bool wraps = next < 0 || next >= holders_;
  if (holders_ == 1 || rank >= holders_ || (wraps && whole_.edges == GridEdges::fixed)) return std::nullopt;
  return (next + holders_) % holders_;
}

std::size_t LayerSplit::in_whole(int rank, std::size_t held) const {
  return (own(rank).first + held + layers_ - lower_margin(rank)) % layers_;
}

SlabGridOptions LayerSplit::held(int rank) const {
  SlabGridOptions part = whole_;
  if (rank >= holders_) part.size = {1, 1, 1};
  if (rank >= holders_ || holders_ == 1) return part;
  (axis() == 2 ? part.size.depth : part.size.height) =
      lower_margin(rank) + own(rank).count + (neighbour(rank, Side::upper) ? margin_ : 0);
  // What a kernel does at the ends of a part, wrapping included, is thrown away with the margins.
  part.edges = GridEdges::fixed;
  return part;
}

}  // namespace tandem::cluster
