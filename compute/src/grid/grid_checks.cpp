// A grid in slabs gives the result of the whole one only if the program has described its kernels rightly.
// Each check takes two checksums, which are equal if it has.

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "grid/grid_state.hpp"
#include "runtime/runtime.hpp"

namespace tandem::detail {
namespace {

constexpr std::string_view unless_unrepeatable =
    "If a step does not give the same bytes each time, as with atomic sums of floats, clear is_repeatable.";

// A one-sided stencil at an edge reads farther inward than the halo, so a slab that tries an edge has more
// layers.
Layer edge_trial_layers(const GridMeasures& grid) { return 4 * grid.halo + 4; }

}  // namespace

Error seam_error(const std::string& array, std::size_t halo) {
  return make_error(
      ErrorCode::access_violation, array,
      "two slabs of '{}' disagree where they meet, so the grid is now wrong. A step reads "
      "farther than the halo of {}, or takes its place in a slab for that in the grid. Raise the "
      "halo, or add Slab::first. {}",
      array, halo, unless_unrepeatable);
}

Checksum GridState::checksum_of(const DynamicBuffer& buffer) const {
  const Lease lease = buffer.lease(Access::read);
  return start_checksum(device(), lease.memory(), buffer.bytes());
}

void GridState::plan_constant_checksums() {
  for (const StoredArray& array : arrays_) {
    if (!array.is_constant) continue;
    tasks_.emplace_back(
        [this, &array] { checks_[{Promise::constant, &array}].push_back(checksum_of(array.current)); });
  }
}

void GridState::plan_layer_checksums(Promise promise, Layer in_grid, Layer in_slab) {
  for (StoredArray& array : arrays_) {
    if (array.is_constant) continue;
    tasks_.emplace_back([this, &array, promise, in_grid, in_slab] {
      if (!array.checked_layer) array.checked_layer = array.working_buffer(device(), "checked layer", 1);
      array.checked_layer.copy_from(array.current, array.bytes_of({in_slab, in_slab + 1}), 0);
      checks_[{promise, &array, in_grid}].push_back(checksum_of(array.checked_layer));
    });
  }
}

// The first layer of each core is also computed by the slab before it. If too small a halo has spoilt either
// core, it has spoilt that slab's copy of this layer.
void GridState::plan_seam_checksums(const GridMeasures& grid, Layers core, Layers slab) {
  if (!options_.is_repeatable) return;
  for (const Layer seam : {core.begin, core.end}) {
    if (grid.edges == GridEdges::periodic || (seam > unchecked_ends && seam < grid.layers - unchecked_ends))
      plan_layer_checksums(Promise::halo, seam % grid.layers, seam - slab.begin);
  }
}

bool GridState::checks_edges() const {
  return options_.is_repeatable && options_.edges == GridEdges::fixed && unchecked_ends == 0;
}

// A thin slab that is made of both ends of the grid gives the first or the last layer its true next value,
// whether or not the kernel wraps round. The real slabs do so only if it does not.
void GridState::plan_edge_trials(const GridMeasures& grid, const SlabPlan& plan) {
  if (!checks_edges()) return;
  const Layer count = std::min({edge_trial_layers(grid), plan.slab_layers(grid), grid.layers});
  for (const Layer edge : {grid.layers - 1, Layer{0}}) {
    const Layer lower = edge == 0 ? count - grid.halo : grid.halo;
    const Layer first = edge == 0 ? 0 : grid.layers - count;
    for (StoredArray& array : arrays_) {
      tasks_.emplace_back([&array, lower, count] {
        array.copy_out({0, lower}, array.current, 0);
        array.copy_out({array.layers() - count + lower, array.layers()}, array.current, lower);
        array.is_second_ready = false;
      });
    }
    tasks_.emplace_back([this, first, count] { take_step({first, first + count}, steps); });
    plan_layer_checksums(Promise::edges, edge, edge - first);
  }
}

void GridState::plan_edge_checksums(const GridMeasures& grid, Layers core, Layers slab) {
  for (const Layer edge : {Layer{0}, grid.layers - 1}) {
    if (checks_edges() && edge >= core.begin && edge < core.end)
      plan_layer_checksums(Promise::edges, edge, edge - slab.begin);
  }
}

// The first and the last layer must come out as they would if the grid were cut. A periodic grid's slabs wrap
// round for the kernel, and those of a fixed one keep it from doing so.
void GridState::step_whole_beside_thin_slabs() {
  const GridMeasures grid = measures();
  const Layer count = edge_trial_layers(grid);
  if (!options_.is_repeatable || unchecked_ends != 0 || count >= grid.layers) return;
  Checksums checksums;
  const auto note = [&](const StoredArray& array, Layer edge, Layer in_slab) {
    const DynamicBuffer layer = array.working_buffer(device(), "checked layer", 1);
    layer.copy_from(array.current, array.bytes_of({in_slab, in_slab + 1}), 0);
    checksums[{Promise::whole_edges, &array, edge}].push_back(checksum_of(layer));
  };
  const Layer last = grid.layers - 1;
  for (const Layer edge : {Layer{0}, last}) {
    const Layer first = grid.edges == GridEdges::periodic ? -count / 2 : edge == 0 ? 0 : grid.layers - count;
    const auto look = [&](const StoredArray& array) { note(array, edge, (edge - first) % grid.layers); };
    if (!try_slab({first, first + count}, 1, *step_, look)) return;
  }
  take_step({0, grid.layers}, steps);
  ++steps;
  for (const StoredArray& array : arrays_) {
    if (array.is_constant) continue;
    for (const Layer edge : {Layer{0}, last}) note(array, edge, edge);
  }
  checks_.merge(checksums);
}

void GridState::finish_checks() {
  for (const auto& [check, checksums] : std::exchange(checks_, {})) {
    const std::string& name = check.array->name();
    for (std::size_t i = 0; i < checksums.size(); i += 2) {
      if (runtime().residency.checksummer().compare(checksums[i], checksums[i + 1]) != Comparison::different)
        continue;
      if (check.promise == Promise::halo) throw seam_error(name, options_.halo);
      if (check.promise == Promise::whole_edges) {
        throw make_error(
            ErrorCode::access_violation, name,
            "the ends of '{}' would come out differently in slabs. Its grid's edges must be periodic if "
            "the kernel wraps round, and fixed if it does not. If they are right, raise the halo, or add "
            "Slab::first to a place in the slab. {}",
            name, unless_unrepeatable);
      }
      if (check.promise == Promise::edges) {
        throw make_error(
            ErrorCode::access_violation, name,
            "one end of '{}' depends on the other, so the grid is now wrong. If the kernel wraps "
            "round, set the grid's edges to periodic. Otherwise raise its halo. {}",
            name, unless_unrepeatable);
      }
      throw make_error(ErrorCode::access_violation, name,
                       "'{}' was added to its grid as a constant, and a step has changed it. In slabs, that "
                       "change is not kept. Add it with SlabGrid::add.",
                       name);
    }
  }
}

}  // namespace tandem::detail
