#include <tandem/compute/slab_grid.hpp>

#include <tandem/core/detail/make_error.hpp>

#include "grid/grid_state.hpp"
#include "runtime/handle_state.hpp"

namespace tandem {
namespace {

using detail::GridState;
using detail::StoredArray;

GridState& state_of(const std::shared_ptr<GridState>& grid) {
  if (!grid) detail::throw_empty_handle();
  return *grid;
}

// The offset of the cells that `bytes` of the host's data cover.
Bytes checked_offset(const DynamicGridArray& array, std::size_t bytes, std::size_t first) {
  const std::size_t element = array.element().bytes;
  if (bytes % element == 0 && first <= array.size() && bytes / element <= array.size() - first)
    return first * element;
  throw make_error(ErrorCode::invalid_argument, array.name(),
                   "{} bytes from cell {} are not whole cells within '{}', which has {} of {} bytes.", bytes,
                   first, array.name(), array.size(), element);
}

}  // namespace

const std::string& DynamicGridArray::name() const { return state_of(grid_).array(index_).name(); }
ValueType DynamicGridArray::element() const { return state_of(grid_).array(index_).chunks.element(); }
const Extent& DynamicGridArray::extent() const { return state_of(grid_).options().size; }

void DynamicGridArray::write(std::span<const std::byte> data, std::size_t first) const {
  const Bytes offset = checked_offset(*this, data.size(), first);
  const bool is_whole = grid_->settle();
  StoredArray& array = grid_->array(index_);
  array.is_second_ready = false;
  array.reduced.reset();
  is_whole ? array.current.write(data, offset) : array.chunks.write(data, first);
}

void DynamicGridArray::read(std::span<std::byte> data, std::size_t first) const {
  const Bytes offset = checked_offset(*this, data.size(), first);
  const StoredArray& array = grid_->array(index_);
  grid_->settle() ? array.current.read(data, offset) : array.chunks.read(data, first);
}

Range Slab::range() const {
  return grid_->is_3d() ? Range(size.width, size.height, size.depth) : Range(size.width, size.height);
}

DynamicBuffer Slab::operator[](const DynamicGridArray& array) const {
  if (&state_of(array.grid_) == grid_) return grid_->array(array.index_).current;
  throw make_error(ErrorCode::invalid_argument, array.name(), "'{}' belongs to another slab grid.",
                   array.name());
}

DynamicBuffer Slab::next(const DynamicGridArray& array) const {
  (*this)[array];  // Checks that it is of this grid.
  return grid_->second_of(grid_->array(array.index_));
}

SlabGrid::SlabGrid(Device& device, const SlabGridOptions& options)
    : state_(std::make_shared<GridState>(device, options)) {}

const SlabGridOptions& SlabGrid::options() const { return state_of(state_).options(); }

DynamicGridArray SlabGrid::add(const std::string& name, ValueType element, ChunkSource<std::byte> source) {
  return {state_, state_of(state_).add(name, element, std::move(source), false)};
}

DynamicGridArray SlabGrid::add_constant(const std::string& name, ValueType element,
                                        ChunkSource<std::byte> source) {
  return {state_, state_of(state_).add(name, element, std::move(source), true)};
}

std::vector<DynamicGridArray> SlabGrid::arrays() const {
  std::vector<DynamicGridArray> all;
  all.reserve(state_of(state_).array_count());
  for (std::size_t index = 0; index < state_->array_count(); ++index) all.push_back({state_, index});
  return all;
}

void SlabGrid::advance(std::uint64_t count, const Step& step) const { state_of(state_).advance(count, step); }
std::uint64_t SlabGrid::steps() const { return state_of(state_).steps; }

std::uint64_t detail::GridAccess::arrangement(const DynamicGridArray& array) {
  state_of(array.grid_).settle();
  return array.grid_->arrangement();
}

std::vector<DynamicBuffer> detail::GridAccess::buffers(const DynamicGridArray& array) {
  const StoredArray& stored = state_of(array.grid_).array(array.index_);
  if (array.grid_->settle()) return {stored.current};
  return {stored.chunks.begin(), stored.chunks.end()};
}

std::optional<detail::ReducedGrid> detail::GridAccess::reduced(const DynamicGridArray& array) {
  return state_of(array.grid_).reduced(array.grid_->array(array.index_));
}

Bytes detail::GridAccess::chunk_bytes(const DynamicGridArray& array) {
  return state_of(array.grid_).array(array.index_).chunk_of(0).bytes();
}

void detail::GridAccess::set_steps(const SlabGrid& grid, std::uint64_t steps) {
  state_of(grid.state_).steps = steps;
}

void detail::GridAccess::set_unchecked_ends(const SlabGrid& grid, std::size_t layers) {
  state_of(grid.state_).unchecked_ends = static_cast<Layer>(layers);
}

bool detail::GridAccess::look_ahead(const SlabGrid& grid, ElementRange layers, std::uint64_t count,
                                    const SlabGrid::Step& step, std::span<std::byte> cells) {
  const Layers some{static_cast<Layer>(layers.first), static_cast<Layer>(layers.first + layers.count)};
  return state_of(grid.state_).look_ahead(some, static_cast<Layer>(count), step, cells);
}

void detail::GridAccess::replace_layers(const DynamicGridArray& array, std::size_t first,
                                        std::span<const std::byte> cells) {
  state_of(array.grid_).replace_layers(array.grid_->array(array.index_), static_cast<Layer>(first), cells);
}

}  // namespace tandem
