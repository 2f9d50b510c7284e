// What a grid needs in order to be one part of a larger one: it gives its neighbours their margins early, and
// takes its own from them.

#include "grid/grid_state.hpp"

namespace tandem::detail {

bool GridState::look_ahead(Layers some, Layer count, const SlabGrid::Step& step, std::span<std::byte> cells) {
  settle();
  const GridMeasures grid = measures();
  const Layers slab{std::max<Layer>(some.begin - count * grid.halo, 0),
                    std::min(some.end + count * grid.halo, grid.layers)};
  return try_slab(slab, count, step, [&](const StoredArray& array) {
    const ByteRange range = array.bytes_of({some.begin - slab.begin, some.end - slab.begin});
    array.current.read(cells.first(range.size), range.offset);
    cells = cells.subspan(range.size);
  });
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
