#include "grid/grid_array.hpp"

#include <fmt/format.h>

namespace tandem::detail {

void StoredArray::size_slab(Device& device, Layer slab_layers) {
  is_second_ready = false;
  if (current.size() == slab_layers * layer_cells) return;
  if (!is_constant) second = working_buffer(device, "slab", slab_layers);
  current = working_buffer(device, "slab", slab_layers);
}

DynamicBuffer StoredArray::working_buffer(Device& device, std::string_view use, Layer count) const {
  DynamicBuffer buffer =
      device.buffer(fmt::format("{} {}", name(), use), chunks.element(), count * layer_cells);
  buffer.set_priority(Priority::high);
  return buffer;
}

void StoredArray::copy_out(Layers some, const DynamicBuffer& to, Layer at) const {
  for (Layer layer = some.begin; layer < some.end; layer = rest_of_chunk(layer).end) {
    const Layer in_chunk = layer % chunk_layers();
    const Layer count = std::min(rest_of_chunk(layer).end, some.end) - layer;
    to.copy_from(chunk_of(layer), bytes_of({in_chunk, in_chunk + count}),
                 (at + layer - some.begin) * layer_bytes());
  }
}

void StoredArray::copy_in(Layer layer, const DynamicBuffer& from, Layer at) const {
  chunk_of(layer).copy_from(from, {at * layer_bytes(), chunk_of(layer).bytes()}, 0);
}

}  // namespace tandem::detail
