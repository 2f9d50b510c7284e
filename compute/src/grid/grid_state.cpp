// How a grid is stored, and what is done with it between passes. grid_passes.cpp has the passes.

#include "grid/grid_state.hpp"

#include <bit>
#include <limits>
#include <tandem/compute/detail/arg_content.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "program/own_kernels.hpp"
#include "runtime/runtime.hpp"

namespace tandem::detail {
namespace {

constexpr Bytes most_chunk_bytes = 32 * mib;
constexpr std::size_t most_reduced_cells = std::size_t{1} << 24;

Extent reduced_size(const Extent& size, std::size_t stride) {
  const auto along = [stride](std::size_t cells) { return (cells + stride - 1) / stride; };
  return {along(size.width), along(size.height), along(size.depth)};
}

}  // namespace

GridState::GridState(Device& device, const SlabGridOptions& options)
    : options_(options), anchor_(device.untyped_buffer("slab grid", 0)) {
  const auto [width, height, depth] = options.size;
  if (width == 0 || height == 0 || depth == 0 || options.most_steps_a_visit == 0) {
    throw Error(ErrorCode::invalid_argument, anchor_.name(),
                "a slab grid needs at least one cell along each axis, and at least one step a visit.");
  }
  if (bytes_of(bytes_of(width, height), depth) >= Bytes{1} << 48) {
    throw make_error(ErrorCode::too_large, anchor_.name(),
                     "a slab grid of {}x{}x{} has more than 2^48 cells. Check its size.", width, height,
                     depth);
  }
}

Runtime& GridState::runtime() const {
  return std::get<ArgContent::Managed>(ArgContent::of(anchor_.as_arg())).buffer->enter();
}

Device& GridState::device() const { return *runtime().device; }

// The budget in force may have been raised to hold the last slabs, so the governor's own target is used.
Bytes GridState::room() const {
  Ledger& ledger = runtime().residency.ledger();
  Bytes taken = ledger.fixed();
  for (const StoredArray& array : arrays_) taken += array.reduced ? array.reduced->cells.bytes() : 0;
  const Bytes budget = ledger.governor().target().bytes;
  return budget - std::min(budget, taken);
}

std::size_t GridState::add(const std::string& name, ValueType element, ChunkSource<std::byte> source,
                           bool is_constant) {
  require_between_passes();
  check_element(name, element);
  if (std::ranges::find(arrays_, name, &StoredArray::name) != arrays_.end())
    throw make_error(ErrorCode::invalid_argument, name, "the slab grid already has an array called '{}'.",
                     name);
  const std::size_t layer_cells = is_3d() ? options_.size.width * options_.size.height : options_.size.width;
  // Small chunks leave slabs a choice of sizes, also under a budget that is lowered later. A view needs two
  // layers.
  const Bytes chunk_bytes =
      std::min({most_chunk_bytes, room() / 64, options_.size.count() * element.bytes / 32});
  const std::size_t chunk_size =
      arrays_.empty() ? std::max<Bytes>(chunk_bytes / element.bytes / layer_cells, 2) * layer_cells
                      : arrays_.front().chunks.chunk_size();
  StoredArray array{
      .chunks = device().chunked_buffer(name, element, options_.size.count(), chunk_size, std::move(source)),
      .is_constant = is_constant,
      .layer_cells = layer_cells};
  cut_up();
  arrays_.push_back(std::move(array));
  return arrays_.size() - 1;
}

GridMeasures GridState::measures() const {
  const StoredArray& first = arrays_.front();
  // Kernels that were written for a small grid count its cells in an int.
  Bytes most_layers = std::numeric_limits<std::int32_t>::max() / first.layer_cells;
  GridMeasures grid{.layers = first.layers(),
                    .chunk_layers = first.chunk_layers(),
                    .halo = static_cast<Layer>(std::min<std::size_t>(options_.halo, first.layers())),
                    .edges = options_.edges};
  for (const StoredArray& array : arrays_) {
    (array.is_constant ? grid.constant_bytes : grid.changing_bytes) += array.layer_bytes();
    most_layers = std::min(most_layers, device().info().max_allocation / array.layer_bytes());
  }
  grid.most_slab_layers = static_cast<Layer>(most_layers);
  return grid;
}

void GridState::require_between_passes() const {
  const std::string& name = arrays_.empty() ? anchor_.name() : arrays_.front().name();
  if (is_lost_) {
    throw make_error(ErrorCode::contents_lost, name,
                     "a step of the grid of '{}' failed after one of its kernels had run, so its arrays are "
                     "neither before that step nor after it. Make the grid again.",
                     name);
  }
  if (step_ != nullptr) {
    throw make_error(ErrorCode::invalid_argument, name,
                     "the grid of '{}' was used from within one of its own steps. Use the Slab there.", name);
  }
  if (!tasks_.empty()) {
    throw make_error(ErrorCode::invalid_argument, name,
                     "the grid of '{}' failed halfway through a pass. Call advance again to finish it.",
                     name);
  }
}

bool GridState::settle() {
  require_between_passes();
  if (is_whole_) {
    const GridMeasures grid = measures();
    if (grid.slab_bytes(grid.layers) > room() && !plan_slabs(grid, room(), 1, 1).is_whole(grid)) cut_up();
  }
  return is_whole_;
}

void GridState::cut_up() {
  if (!is_whole_) return;
  for (StoredArray& array : arrays_) {
    if (array.second) array.second.discard();
    array.is_second_ready = false;
    std::vector<std::byte> on_host;
    for (Layer layer = 0; layer < array.layers(); layer += array.chunk_layers()) {
      const DynamicBuffer& chunk = array.chunk_of(layer);
      if (array.current.place() == Place::device &&
          runtime().residency.ledger().can_fit(array.current.bytes() + chunk.bytes())) {
        array.copy_in(layer, array.current, layer);
      } else {
        on_host.resize(chunk.bytes());
        array.current.read(on_host, layer * array.layer_bytes());
        chunk.write(on_host);
      }
    }
  }
  // A view may still be drawing `current`, so it is dropped rather than discarded.
  for (StoredArray& array : arrays_) array.current = array.second = {};
  is_whole_ = false;
  ++arrangement_;
}

std::optional<ReducedGrid> GridState::reduced(StoredArray& array) {
  if (std::exchange(is_reduced_stale_, false)) {
    for (StoredArray& any : arrays_) any.reduced.reset();
  }
  const GridMeasures grid = measures();
  if (settle() || !is_3d() || grid.layers * (grid.changing_bytes + grid.constant_bytes) <= room() / 2) {
    array.reduced.reset();
    return std::nullopt;
  }
  const ValueType element = array.chunks.element();
  const Bytes own = array.reduced ? array.reduced->cells.bytes() : 0;
  const std::size_t most =
      std::clamp<std::size_t>((room() + own) / 16 / element.bytes, 512, most_reduced_cells);
  // Making it takes a pass over the grid, so it is kept through moderate changes of the budget.
  if (array.reduced && array.reduced->size.count() <= 2 * most) return array.reduced;

  std::size_t stride = 2;
  while (reduced_size(options_.size, stride).count() > most) ++stride;
  const Extent size = reduced_size(options_.size, stride);
  array.reduced = {device().buffer(array.name() + " reduced", element, size.count()), size, stride};
  array.reduced->cells.set_priority(Priority::high);
  try {
    for (Layer layer = 0; layer < grid.layers; layer += grid.chunk_layers)
      reduce(array, array.rest_of_chunk(layer), array.chunk_of(layer), layer);
  } catch (...) {
    array.reduced.reset();
    throw;
  }
  return array.reduced;
}

void GridState::reduce(const StoredArray& array, Layers some, const DynamicBuffer& from, Layer first) {
  const auto& [cells, size, stride] = *array.reduced;
  // How many of the reduced layers are sampled before `layer`. The last is sampled at the grid's end at the
  // latest.
  const auto before = [&array, depth = size.depth, step = stride](Layer layer) {
    return layer == array.layers() ? depth : (layer + step - 1 - step / 2) / step;
  };
  const std::uint32_t bytes = array.chunks.element().bytes;
  const std::size_t unit = bytes % 4 == 0 ? 4 : 1;
  if (!samplers_.contains(unit)) {
    const ProgramOptions options{.defines = {{"UNIT", unit == 4 ? "uint" : "uchar"}},
                                 .embedded = own_kernels()};
    samplers_[unit] = device().program("sample_cells.cl", options)["sample_cells"];
  }
  const Range range(size.width, size.height, before(some.end) - before(some.begin));
  samplers_[unit].run(range.offset_by(0, 0, before(some.begin)), from.untyped(), first, options_.size.width,
                      options_.size.height, options_.size.depth, stride, bytes / unit, cells.untyped());
}

}  // namespace tandem::detail
