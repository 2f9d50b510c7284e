#pragma once

#include <functional>
#include <memory>
#include <string>

#include <tandem/engine/app.hpp>
#include <tandem/engine/storable.hpp>

namespace tandem::cluster {

class GridShare;

/// A tandem::SlabGrid whose layers are divided among the ranks. Each rank holds its own layers and a *margin*
/// of its neighbours', under its own budget. The result is the same, bit for bit, for any number of ranks.
///
/// All ranks make the same calls in the same order, except for those that only return something.
class SlabGrid {
 public:
  /// `options` describe the whole grid. A rank gets no layers if there are too few.
  SlabGrid(App& app, const SlabGridOptions& options);

  /// @{
  /// Adds an array, as tandem::SlabGrid does. The source is given indices in the whole grid. The handle's own
  /// `read` and `write` reach only the cells that this rank holds, so use `with_whole` for those.
  template <class T>
  GridArray<T> add(const std::string& name, ChunkSource<T> source = {}) {
    return noted(local().add<T>(name, in_local_cells(std::move(source))), false);
  }
  template <class T>
  GridArray<T> add_constant(const std::string& name, ChunkSource<T> source = {}) {
    return noted(local().add_constant<T>(name, in_local_cells(std::move(source))), true);
  }
  /// @}

  /// Takes `count` steps. Slab::first counts in the whole grid. If it throws, the job cannot go on.
  void advance(std::uint64_t count, const tandem::SlabGrid::Step& step) const;
  /// Returns how many steps the grid has taken.
  std::uint64_t steps() const;

  /// Returns this rank's part of an array, for a Volume or a Slice. Its `origin` and `spacing` may be set.
  Grid part(const DynamicGridArray& array) const;
  /// Calls `use` in rank 0 alone, with the whole array to read or write piece by piece. The other ranks serve
  /// it meanwhile. If it throws, the job cannot go on.
  void with_whole(const DynamicGridArray& array, const std::function<void(const Storable&)>& use) const;

 private:
  friend class GridShare;

  /// Is given a run of cells that lie together in the whole grid: where they start in a piece, and where in
  /// the whole.
  using RunVisitor = std::function<void(ElementRange in_piece, std::size_t first_in_whole)>;

  tandem::SlabGrid& local() const;
  void note_array(bool is_constant) const;
  /// Returns a function that cuts a piece of the cells which this rank holds into such runs.
  std::function<void(ElementRange piece, const RunVisitor&)> run_finder() const;

  template <class T>
  GridArray<T> noted(GridArray<T> array, bool is_constant) const {
    note_array(is_constant);
    return array;
  }
  template <class T>
  ChunkSource<T> in_local_cells(ChunkSource<T> source) const {
    if (!source) return {};
    return [find_runs = run_finder(), fill = std::move(source)](std::size_t first, std::span<T> cells) {
      find_runs({first, cells.size()}, [&](ElementRange run, std::size_t in_whole) {
        fill(in_whole, cells.subspan(run.first, run.count));
      });
    };
  }

  std::shared_ptr<GridShare> share_;
};

}  // namespace tandem::cluster
