#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tandem/compute/device.hpp>

namespace tandem {

namespace detail {
class GridState;
struct GridAccess;
}  // namespace detail

/// What a kernel does at the first and the last layer of a SlabGrid.
enum class GridEdges {
  fixed,     ///< It treats them as edges, in any way that does not reach the other end.
  periodic,  ///< It wraps round, so that each is the other's neighbour.
};

/// Describes a SlabGrid.
struct SlabGridOptions {
  /// The number of cells along each axis, x fastest. The grid is cut into layers along z, or along y if its
  /// depth is 1.
  Extent size;
  /// How many layers away one step reads, all its kernels together. A 7-point stencil has 1.
  std::size_t halo = 1;
  /// What the kernel does at the first and the last layer.
  GridEdges edges = GridEdges::fixed;
  /// The most steps that a slab is advanced by in one visit to the device. Tandem chooses up to this many.
  std::size_t most_steps_a_visit = 64;
  /// Whether a step gives the same bytes each time. Tandem then computes some layers twice, to find a wrong
  /// `halo` or `edges`. Clear it for kernels that add floats atomically, or that write undefined padding.
  bool is_repeatable = true;
};

/// One array of a SlabGrid, with its element type as a value. It keeps the grid alive, and views can draw it.
class DynamicGridArray {
 public:
  /// An empty handle, whose use throws `closed`.
  DynamicGridArray() = default;

  /// The name that it was given.
  const std::string& name() const;
  /// The type of its elements.
  ValueType element() const;
  /// The size of its grid.
  const Extent& extent() const;
  /// The number of cells.
  std::size_t size() const { return extent().count(); }
  /// Copies `data` to the cells from `first` on, as DynamicChunkedBuffer::write does.
  void write(std::span<const std::byte> data, std::size_t first = 0) const;
  /// Fills `data` with the cells from `first` on, as DynamicChunkedBuffer::read does.
  void read(std::span<std::byte> data, std::size_t first = 0) const;

 private:
  friend class Slab;
  friend class SlabGrid;
  friend struct detail::GridAccess;
  DynamicGridArray(std::shared_ptr<detail::GridState> grid, std::size_t index)
      : grid_(std::move(grid)), index_(index) {}

  std::shared_ptr<detail::GridState> grid_;
  std::size_t index_ = 0;
};

/// One array of a SlabGrid, with a T for each cell.
template <class T>
class GridArray : public DynamicGridArray {
 public:
  /// The type of its elements.
  using Element = T;

  /// An empty handle, whose use throws `closed`.
  GridArray() = default;

  /// Copies `data` to the cells from `first` on.
  void write(std::span<const T> data, std::size_t first = 0) const {
    DynamicGridArray::write(std::as_bytes(data), first);
  }
  /// Fills `data` with the cells from `first` on.
  void read(std::span<T> data, std::size_t first = 0) const {
    DynamicGridArray::read(std::as_writable_bytes(data), first);
  }
  /// Waits for all the cells, and returns them.
  std::vector<T> read() const {
    std::vector<T> data(size());
    read(data);
    return data;
  }

 private:
  friend class SlabGrid;
  explicit GridArray(DynamicGridArray array) : DynamicGridArray(std::move(array)) {}
};

/// Some layers of a SlabGrid during one step. A kernel can take them for a whole grid of `size`: what it does
/// at their ends is either right for the grid's own edge, or is thrown away with the halo.
///
/// It is valid only during the call that it is given to. Its buffers may be longer than it is.
class Slab {
 public:
  /// Its number of cells along each axis.
  Extent size;
  /// The index of its first layer in the grid. In a periodic grid, take `first + z` modulo the grid's layers.
  std::size_t first = 0;
  /// How many steps the grid had taken before this one.
  std::uint64_t step = 0;

  /// A work item for each cell, in two dimensions or three as the grid has.
  Range range() const;
  /// The array's cells. A kernel may change them in place, unless the array is constant.
  DynamicBuffer operator[](const DynamicGridArray& array) const;
  /// A second buffer, which becomes the array's cells when this step ends. A cell that no step writes there
  /// keeps its value.
  DynamicBuffer next(const DynamicGridArray& array) const;

 private:
  friend class detail::GridState;
  explicit Slab(detail::GridState& grid) : grid_(&grid) {}

  detail::GridState* grid_;
};

/// Arrays over a 2D or 3D grid of any size, which a stencil advances step by step.
///
/// A grid that does not fit the budget is cut into slabs. Each visits the device with enough of its
/// neighbours' layers to take several steps there, so the link is crossed once for all of them. The result is
/// the same, bit for bit, for any budget and however the steps are split among calls. Copies of the handle
/// share the grid.
///
/// @code
/// tandem::SlabGrid grid(app.device(), {.size = {1024, 1024, 4096}});
/// auto heat = grid.add<float>("heat");
/// grid.advance(16, [&](const tandem::Slab& slab) { diffuse.run(slab.range(), slab[heat], slab.next(heat));
/// });
/// @endcode
class SlabGrid {
 public:
  /// Launches the kernels of one step on a slab. It is called for each slab and step, in no fixed order.
  using Step = std::function<void(const Slab&)>;

  /// An empty handle, whose use throws `closed`.
  SlabGrid() = default;
  /// Throws `invalid_argument` for a side of 0 cells, or for no steps in a visit.
  SlabGrid(Device& device, const SlabGridOptions& options);

  /// The options that it was made with.
  const SlabGridOptions& options() const;

  /// Adds an array that steps change. It starts as zeros unless it has a `source`.
  template <class T>
  GridArray<T> add(const std::string& name, ChunkSource<T> source = {}) {
    return GridArray<T>(add(name, value_type_of<T>(), detail::untyped_chunk_source(std::move(source))));
  }
  /// Adds an array that steps only read, and that so never has to leave the device by the link. If a kernel
  /// changes a slab of it, `advance` throws `access_violation`.
  template <class T>
  GridArray<T> add_constant(const std::string& name, ChunkSource<T> source = {}) {
    return GridArray<T>(
        add_constant(name, value_type_of<T>(), detail::untyped_chunk_source(std::move(source))));
  }
  /// @{
  /// The same for an element type that is chosen at run time. Each array needs a name of its own.
  DynamicGridArray add(const std::string& name, ValueType element, ChunkSource<std::byte> source = {});
  DynamicGridArray add_constant(const std::string& name, ValueType element,
                                ChunkSource<std::byte> source = {});
  /// @}
  /// The arrays, in the order in which they were added.
  std::vector<DynamicGridArray> arrays() const;

  /// Takes `count` steps, with slabs that suit the budget as it is now. Throws `over_budget`, and changes
  /// nothing, if not even the thinnest slab fits. Throws `access_violation` if the slabs have shown that
  /// `halo` or `edges` is wrong, and the arrays are then wrong too.
  ///
  /// If it throws halfway, as for a full disk, nothing is lost. The arrays cannot be used until the next
  /// call, which first finishes the steps that were begun, and counts them among its own. Only a step that
  /// fails after one of its kernels has run cannot be finished, and the grid then throws `contents_lost`.
  void advance(std::uint64_t count, const Step& step) const;
  /// How many steps the whole grid has taken.
  std::uint64_t steps() const;

 private:
  friend struct detail::GridAccess;

  std::shared_ptr<detail::GridState> state_;
};

}  // namespace tandem
