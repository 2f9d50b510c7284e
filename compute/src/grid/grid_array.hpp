#pragma once

#include <tandem/compute/detail/grid_access.hpp>

#include "grid/slab_plan.hpp"

namespace tandem::detail {

/// The managed buffers of one array of a grid. It has no path of its own into the driver.
///
/// The array lives in `chunks`, whose size does not depend on the budget. Kernels work on copies of some
/// layers, in `current` and `second`. While the whole grid fits, it stays in `current`, and the chunks are
/// discarded.
struct StoredArray {
  DynamicChunkedBuffer chunks;
  bool is_constant = false;
  std::size_t layer_cells = 0;

  DynamicBuffer current;
  /// What `Slab::next` gives. Between steps, the next slab is gathered in it. A constant array has none.
  DynamicBuffer second;
  /// Whether `second` has been given the cells that steps do not write.
  bool is_second_ready = false;
  /// Whether the step in progress has asked for `second`.
  bool is_second_used = false;
  /// The first layers of a periodic grid as they were before the pass.
  DynamicBuffer head;
  /// A copy of the layer whose checksum is being taken.
  DynamicBuffer checked_layer;
  std::optional<ReducedGrid> reduced;

  const std::string& name() const { return chunks.name(); }
  Bytes layer_bytes() const { return layer_cells * chunks.element().bytes; }
  Layer layers() const { return static_cast<Layer>(chunks.size() / layer_cells); }
  Layer chunk_layers() const { return static_cast<Layer>(chunks.chunk_size() / layer_cells); }
  const DynamicBuffer& chunk_of(Layer layer) const { return chunks.chunk(layer / chunk_layers()); }
  /// The layers from `layer` to the end of its chunk.
  Layers rest_of_chunk(Layer layer) const {
    return {layer, std::min((layer / chunk_layers() + 1) * chunk_layers(), layers())};
  }
  ByteRange bytes_of(Layers some) const { return {some.begin * layer_bytes(), some.count() * layer_bytes()}; }

  /// Gives `current` and `second` room for this many layers. They lose their contents if they had another
  /// size.
  void size_slab(Device& device, Layer slab_layers);
  /// A buffer for `count` layers, which is evicted last.
  DynamicBuffer working_buffer(Device& device, std::string_view use, Layer count) const;
  /// Copies `some` layers from the chunks to a buffer, from its layer `at` on.
  void copy_out(Layers some, const DynamicBuffer& to, Layer at) const;
  /// Fills the chunk that starts at `layer` from a buffer, whose layer `at` that is.
  void copy_in(Layer layer, const DynamicBuffer& from, Layer at) const;
};

}  // namespace tandem::detail
