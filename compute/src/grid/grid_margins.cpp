// What a grid needs in order to be one part of a larger one: it gives its neighbours their margins early, and
// takes its own from them.

#include "grid/grid_state.hpp"

namespace tandem::detail {

// The layers become a small slab of their own, whose buffers stand in for those of the grid meanwhile.
bool GridState::look_ahead(Layers some, Layer count, const SlabGrid::Step& step, std::span<std::byte> cells) {
  const bool is_whole = settle();
  const GridMeasures grid = measures();
  const Layers slab{std::max<Layer>(some.begin - count * grid.halo, 0),
                    std::min(some.end + count * grid.halo, grid.layers)};
  const Bytes taken = is_whole ? grid.slab_bytes(grid.layers) : grid.chunk_bytes();
  if (taken + grid.slab_bytes(slab.count()) > room() || slab.count() > grid.most_slab_layers) return false;

  const std::deque<StoredArray> before = arrays_;
  const auto put_back = [&] {
    std::ranges::copy(before, arrays_.begin());
    step_ = nullptr;
    is_lost_ = false;
  };
  try {
    for (StoredArray& array : arrays_) {
      const DynamicBuffer whole = std::exchange(array.current, {});
      array.size_slab(device(), slab.count());
      if (is_whole) {
        array.current.copy_from(whole, array.bytes_of(slab), 0);
      } else {
        array.copy_out(slab, array.current, 0);
      }
    }
    step_ = &step;
    for (Layer number = 0; number < count; ++number) take_step(slab, steps + number);
    for (const StoredArray& array : arrays_) {
      if (array.is_constant) continue;
      const ByteRange range = array.bytes_of({some.begin - slab.begin, some.end - slab.begin});
      array.current.read(cells.first(range.size), range.offset);
      cells = cells.subspan(range.size);
    }
  } catch (...) {
    put_back();
    throw;
  }
  put_back();
  return true;
}

void GridState::replace_layers(StoredArray& array, Layer first, std::span<const std::byte> cells) {
  const Layers some{first, first + static_cast<Layer>(cells.size() / array.layer_bytes())};
  if (settle()) {
    const ByteRange range = array.bytes_of(some);
    array.current.write(cells, range.offset);
    if (array.is_second_ready) array.second.copy_from(array.current, range, range.offset);
    return;
  }
  array.chunks.write(cells, first * array.layer_cells);
  for (Layer layer = first; array.reduced && layer < some.end; layer = array.rest_of_chunk(layer).end) {
    reduce(array, {layer, std::min(array.rest_of_chunk(layer).end, some.end)}, array.chunk_of(layer),
           layer - layer % array.chunk_layers());
  }
}

}  // namespace tandem::detail
