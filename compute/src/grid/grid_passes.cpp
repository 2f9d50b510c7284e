// The passes that advance a grid. For each slab in turn, a pass
//
//  1. queues its steps;
//  2. has the next slab's chunks travel meanwhile;
//  3. gathers the next slab, while the chunks under its margin are still as they were, and discards those
//     that no later slab reads;
//  4. scatters its own core over its chunks, which take the blocks that were just freed.

#include <bit>

#include <tandem/core/detail/make_error.hpp>

#include "grid/grid_state.hpp"
#include "runtime/runtime.hpp"

namespace tandem::detail {

void GridState::advance(std::uint64_t count, const SlabGrid::Step& step) {
  if (is_lost_ || step_ != nullptr) require_between_passes();
  if (arrays_.empty())
    throw Error(ErrorCode::invalid_argument, anchor_.name(),
                "a slab grid needs an array before it can advance.");
  const std::uint64_t goal = steps + count;
  step_ = &step;
  try {
    for (run_tasks(); steps < goal; run_tasks()) {
      const GridMeasures grid = measures();
      // A margin is left for other buffers. A grid that is whole stays so for as long as it fits at all.
      const Bytes usable = is_whole_ && grid.slab_bytes(grid.layers) <= room() ? room() + grid.chunk_bytes()
                                                                               : room() / 16 * 15;
      const SlabPlan plan = plan_slabs(grid, usable, goal - steps, options_.most_steps_a_visit);
      require_fit(grid, plan);
      if (!plan.is_whole(grid)) {
        cut_up();
        plan_pass(grid, plan, steps + plan.steps == goal);
      } else if (!is_whole_) {
        plan_joining(grid);
      } else {
        step_whole(goal);
      }
    }
  } catch (...) {
    step_ = nullptr;
    throw;
  }
  step_ = nullptr;
  finish_checks();
}

void GridState::require_fit(const GridMeasures& grid, const SlabPlan& plan) const {
  const Layer layers = plan.slab_layers(grid);
  std::vector<LedgerLine> needs;
  needs.reserve(arrays_.size() + 1);
  for (const StoredArray& array : arrays_)
    needs.push_back(
        {array.name(), (array.is_constant ? 1 : 2) * layers * array.layer_bytes(), "a slab of it"});
  if (!is_whole_ || !plan.is_whole(grid))
    needs.push_back({arrays_.front().name(), grid.chunk_bytes(), "a chunk"});
  runtime().residency.ledger().require_fit(anchor_.name(), needs, 0);
}

void GridState::run_tasks() {
  for (; !tasks_.empty(); tasks_.pop_front()) tasks_.front()();
}

// A constant that a kernel changes would be kept here and lost in slabs, so the first steps are checked here
// too.
void GridState::step_whole(std::uint64_t goal) {
  const bool checks = ++whole_calls_ == 1 || runtime().check_mode;
  Checksums checksums;
  const auto take_checksums = [&] {
    for (const StoredArray& array : arrays_) {
      if (checks && array.is_constant)
        checksums[{Promise::constant, &array}].push_back(checksum_of(array.current));
    }
  };
  take_checksums();
  // An early state may be too even to show wrong edges, so they are tried again, ever more seldom.
  const bool is_power_of_16 = std::has_single_bit(whole_calls_) && std::countr_zero(whole_calls_) % 4 == 0;
  if (is_power_of_16 || runtime().check_mode) step_whole_beside_thin_slabs();
  for (; steps < goal; ++steps) take_step({0, arrays_.front().layers()}, steps);
  take_checksums();
  checks_.merge(checksums);
}

void GridState::take_step(Layers layers, std::uint64_t number) {
  Slab slab(*this);
  slab.size = options_.size;
  (is_3d() ? slab.size.depth : slab.size.height) = layers.count();
  slab.first = (layers.begin + arrays_.front().layers()) % arrays_.front().layers();
  slab.step = number;
  for (StoredArray& array : arrays_) array.is_second_used = false;
  Residency& residency = runtime().residency;
  const auto changes = [&] {
    return residency.ledger().counters().launches + residency.writes() - seedings_;
  };
  const std::uint64_t changes_before = changes();
  try {
    (*step_)(slab);
  } catch (...) {
    is_lost_ = changes() != changes_before;
    throw;
  }
  for (StoredArray& array : arrays_) {
    if (array.is_second_used) std::swap(array.current, array.second);
  }
  ++arrangement_;
}

// The small slab's buffers stand in for those of the grid meanwhile.
bool GridState::try_slab(Layers slab, Layer count, const SlabGrid::Step& step,
                         const std::function<void(const StoredArray&)>& look) {
  const GridMeasures grid = measures();
  const Bytes taken = is_whole_ ? grid.slab_bytes(grid.layers) : grid.chunk_bytes();
  if (taken + grid.slab_bytes(slab.count()) > room() || slab.count() > grid.most_slab_layers) return false;

  const std::deque<StoredArray> before = arrays_;
  const SlabGrid::Step* const outer_step = std::exchange(step_, &step);
  const auto put_back = [&] {
    std::ranges::copy(before, arrays_.begin());
    step_ = outer_step;
    is_lost_ = false;
  };
  try {
    for (StoredArray& array : arrays_) {
      const DynamicBuffer whole = std::exchange(array.current, {});
      array.size_slab(device(), slab.count());
      const auto gather = [&](Layers some, Layer at) {
        is_whole_ ? array.current.copy_from(whole, array.bytes_of(some), at * array.layer_bytes())
                  : array.copy_out(some, array.current, at);
      };
      const Layer wrapped = std::max<Layer>(-slab.begin, 0);
      if (wrapped > 0) gather({grid.layers - wrapped, grid.layers}, 0);
      gather({slab.begin + wrapped, slab.end}, wrapped);
    }
    for (Layer number = 0; number < count; ++number) take_step(slab, steps + number);
    for (const StoredArray& array : arrays_) {
      if (!array.is_constant) look(array);
    }
  } catch (...) {
    put_back();
    throw;
  }
  put_back();
  return true;
}

const DynamicBuffer& GridState::second_of(StoredArray& array) {
  if (array.is_constant) {
    throw make_error(ErrorCode::invalid_argument, array.name(),
                     "'{}' was added as a constant, so it has no next buffer.", array.name());
  }
  if (!array.is_second_ready) {
    array.second.copy_from(array.current, {0, array.current.bytes()}, 0);
    ++seedings_;
  }
  array.is_second_ready = array.is_second_used = true;
  return array.second;
}

void GridState::plan_joining(const GridMeasures& grid) {
  for (StoredArray& array : arrays_) array.size_slab(device(), grid.layers);
  for (StoredArray& array : arrays_) {
    array.reduced.reset();
    array.head = array.checked_layer = {};
    for (Layer layer = 0; layer < grid.layers; layer += grid.chunk_layers) {
      tasks_.emplace_back(
          [&array, layer] { array.copy_out(array.rest_of_chunk(layer), array.current, layer); });
      tasks_.emplace_back([&array, layer] { array.chunk_of(layer).discard(); });
    }
  }
  tasks_.emplace_back([this] {
    is_whole_ = true;
    ++arrangement_;
  });
}

void GridState::plan_pass(const GridMeasures& grid, const SlabPlan& plan, bool is_last) {
  for (StoredArray& array : arrays_) array.size_slab(device(), plan.slab_layers(grid));
  for (StoredArray& array : arrays_) {
    if (grid.edges != GridEdges::periodic || array.is_constant) continue;
    if (array.head.size() != plan.margin * array.layer_cells)
      array.head = array.working_buffer(device(), "first layers", plan.margin);
    tasks_.emplace_back([&array, margin = plan.margin] { array.copy_out({0, margin}, array.head, 0); });
  }
  plan_edge_trials(grid, plan);
  plan_gather(grid, plan, 0);
  for (Layer slab = 0; slab < plan.slabs(grid); ++slab) {
    plan_steps(grid, plan, slab);
    const bool has_next = slab + 1 < plan.slabs(grid);
    if (has_next)
      tasks_.emplace_back([this, grid, next = plan.layers_of(grid, slab + 1)] { prefetch(grid, next); });
    // Starting a checksum may wait for the steps, so the transfers come first.
    plan_constant_checksums();
    plan_seam_checksums(grid, plan.core_of(grid, slab), plan.layers_of(grid, slab));
    if (has_next) plan_gather(grid, plan, slab + 1);
    plan_scatter(plan.core_of(grid, slab), plan.layers_of(grid, slab).begin, is_last);
  }
  tasks_.emplace_back([this, taken = plan.steps, is_last] {
    // Zeros are evicted at no cost, and unlike discarded buffers they keep their blocks for the next pass.
    for (const StoredArray& array : arrays_) {
      for (const DynamicBuffer& buffer : {array.current, array.second, array.head, array.checked_layer}) {
        if (buffer) buffer.fill(std::array<std::byte, 1>{}, {0, buffer.bytes()});
      }
    }
    steps += taken;
    is_reduced_stale_ = !is_last;
  });
}

void GridState::plan_gather(const GridMeasures& grid, const SlabPlan& plan, Layer slab) {
  const Layers layers = plan.layers_of(grid, slab);
  const Layer read_later = slab + 1 < plan.slabs(grid) ? plan.layers_of(grid, slab + 1).begin : grid.layers;
  for (StoredArray& array : arrays_) {
    for (Layer layer = layers.begin; layer < layers.end;) {
      Layers some = array.rest_of_chunk((layer + grid.layers) % grid.layers);
      const bool is_read_no_more = some.end <= read_later && layer == some.begin && !array.is_constant;
      some.end = std::min(some.end, some.begin + layers.end - layer);
      tasks_.emplace_back([&array, some, at = layer - layers.begin, has_wrapped = layer >= grid.layers] {
        if (array.is_constant) return array.copy_out(some, array.current, at);
        has_wrapped ? array.second.copy_from(array.head, array.bytes_of(some), at * array.layer_bytes())
                    : array.copy_out(some, array.second, at);
      });
      if (is_read_no_more) tasks_.emplace_back([&array, layer] { array.chunk_of(layer).discard(); });
      layer += some.count();
    }
  }
}

void GridState::plan_steps(const GridMeasures& grid, const SlabPlan& plan, Layer slab) {
  const Layers layers = plan.layers_of(grid, slab);
  tasks_.emplace_back([this] {
    for (StoredArray& array : arrays_) {
      if (!array.is_constant) std::swap(array.current, array.second);
      array.is_second_ready = false;
    }
  });
  plan_constant_checksums();
  for (Layer taken = 0; taken < plan.steps; ++taken) {
    tasks_.emplace_back([this, layers, taken] { take_step(layers, steps + taken); });
    if (taken == 0) plan_edge_checksums(grid, plan.core_of(grid, slab), layers);
  }
}

void GridState::plan_scatter(Layers core, Layer slab_begin, bool updates_reduced) {
  for (const StoredArray& array : arrays_) {
    if (array.is_constant) continue;
    for (Layer layer = core.begin; layer < core.end; layer += array.chunk_layers())
      tasks_.emplace_back(
          [&array, layer, slab_begin] { array.copy_in(layer, array.current, layer - slab_begin); });
    if (updates_reduced && array.reduced)
      tasks_.emplace_back(
          [this, &array, core, slab_begin] { reduce(array, core, array.current, slab_begin); });
  }
}

// The chunks that are there already are named first, so that none of them is evicted for the others.
void GridState::prefetch(const GridMeasures& grid, Layers layers) const {
  for (const bool is_there : {true, false}) {
    for (const StoredArray& array : arrays_) {
      for (Layer layer = layers.begin; layer < std::min(layers.end, grid.layers);
           layer = array.rest_of_chunk(layer).end) {
        if ((array.chunk_of(layer).place() == Place::device) == is_there) array.chunk_of(layer).prefetch();
      }
    }
  }
}

}  // namespace tandem::detail
