#pragma once

#include <deque>
#include <map>

#include <tandem/compute/detail/checksum.hpp>

#include "grid/grid_array.hpp"

namespace tandem::detail {

class Runtime;

/// The state behind a SlabGrid and its arrays.
///
/// A pass over the grid is first written down as a list of tasks, and then run. A task either takes effect or
/// throws, so a pass that fails can be taken up where it stopped.
class GridState {
 public:
  GridState(Device& device, const SlabGridOptions& options);

  const SlabGridOptions& options() const { return options_; }
  std::size_t add(const std::string& name, ValueType element, ChunkSource<std::byte> source,
                  bool is_constant);
  std::size_t array_count() const { return arrays_.size(); }
  StoredArray& array(std::size_t index) { return arrays_[index]; }
  bool is_3d() const { return options_.size.depth > 1; }

  void advance(std::uint64_t count, const SlabGrid::Step& step);
  /// What `Slab::next` gives.
  const DynamicBuffer& second_of(StoredArray& array);

  /// Throws unless the arrays are whole, as they are between passes. It cuts up a grid that no longer fits,
  /// and returns whether the arrays are in their `current` buffers rather than their chunks.
  bool settle();
  std::uint64_t arrangement() const { return arrangement_; }
  std::optional<ReducedGrid> reduced(StoredArray& array);

  /// GridAccess describes these two.
  bool look_ahead(Layers some, Layer count, const SlabGrid::Step& step, std::span<std::byte> cells);
  void replace_layers(StoredArray& array, Layer first, std::span<const std::byte> cells);

  std::uint64_t steps = 0;
  /// GridAccess::set_unchecked_ends describes it.
  Layer unchecked_ends = 0;

 private:
  using Task = std::function<void()>;
  /// What the program has said of its steps.
  enum class Promise { constant, halo, edges, whole_edges };
  struct Check {
    Promise promise = Promise::constant;
    const StoredArray* array = nullptr;
    Layer layer = 0;

    auto operator<=>(const Check&) const = default;
  };
  /// They come in pairs, which are equal if the promise is kept.
  using Checksums = std::map<Check, std::vector<Checksum>>;

  Runtime& runtime() const;
  Device& device() const;
  GridMeasures measures() const;
  /// What the budget leaves for the grid.
  Bytes room() const;
  void require_between_passes() const;
  void require_fit(const GridMeasures& grid, const SlabPlan& plan) const;
  void run_tasks();
  void step_whole(std::uint64_t goal);
  void take_step(Layers layers, std::uint64_t number);
  /// Takes `count` steps on a copy of `slab`, which may begin below 0, and gives `look` each array that
  /// changes. It leaves the grid as it is. Returns false, and does nothing, if the budget has no room for the
  /// copy.
  bool try_slab(Layers slab, Layer count, const SlabGrid::Step& step,
                const std::function<void(const StoredArray&)>& look);
  void cut_up();

  // These add tasks.
  void plan_joining(const GridMeasures& grid);
  void plan_pass(const GridMeasures& grid, const SlabPlan& plan, bool is_last);
  void plan_gather(const GridMeasures& grid, const SlabPlan& plan, Layer slab);
  void plan_steps(const GridMeasures& grid, const SlabPlan& plan, Layer slab);
  void plan_scatter(Layers core, Layer slab_begin, bool updates_reduced);
  void prefetch(const GridMeasures& grid, Layers layers) const;

  // These are in grid_checks.cpp.
  Checksum checksum_of(const DynamicBuffer& buffer) const;
  void plan_constant_checksums();
  void plan_layer_checksums(Promise promise, Layer in_grid, Layer in_slab);
  void plan_seam_checksums(const GridMeasures& grid, Layers core, Layers slab);
  bool checks_edges() const;
  void plan_edge_trials(const GridMeasures& grid, const SlabPlan& plan);
  void plan_edge_checksums(const GridMeasures& grid, Layers core, Layers slab);
  /// Takes one step of a whole grid, unless its edges cannot be checked.
  void step_whole_beside_thin_slabs();
  /// Waits for the checksums, and throws `access_violation` for a broken promise.
  void finish_checks();

  /// Samples `some` layers of the array, from a buffer that starts at the layer `first`.
  void reduce(const StoredArray& array, Layers some, const DynamicBuffer& from, Layer first);

  SlabGridOptions options_;
  /// An empty buffer, through which the Device is found wherever it has been moved to.
  UntypedBuffer anchor_;
  std::deque<StoredArray> arrays_;
  bool is_whole_ = false;
  std::uint64_t arrangement_ = 0;
  std::deque<Task> tasks_;
  /// Set while `advance` runs.
  const SlabGrid::Step* step_ = nullptr;
  bool is_lost_ = false;
  /// How many calls of `advance` have found the grid whole.
  std::uint64_t whole_calls_ = 0;
  /// How often a second buffer has been filled from the current one. A step that does only that can be
  /// repeated.
  std::uint64_t seedings_ = 0;
  /// Only the last pass of a call updates the reduced copies, so they are stale if a call has failed before
  /// that.
  bool is_reduced_stale_ = false;
  Checksums checks_;
  std::map<std::size_t, Kernel> samplers_;  // by the bytes that they copy at a time
};

}  // namespace tandem::detail
