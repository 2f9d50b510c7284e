#pragma once

#include <memory>
#include <string>
#include <vector>

#include <tandem/engine/vector_field.hpp>

#include "gpu/kernel_types.hpp"
#include "scene/view.hpp"
#include "util/internals.hpp"

namespace tandem::engine {

/// What the views of a grid of vectors have in common. Each has kernels turn the grid into points, and draws
/// those with a view of another kind.
class VectorGridView : public View {
 public:
  std::optional<Bounds> bounds(const ViewContext& context) override;

 protected:
  /// Throws `invalid_argument`, naming `view`, for a grid or a paint that does not suit.
  VectorGridView(const std::string& view, const Grid& grid, const Paint& paint);

  /// The chunks that hold the grid.
  const std::vector<ArrayPart>& chunks() const { return chunks_; }
  const VectorGrid& shape() const { return shape_; }
  /// The lengths of the grid's sides in the world, which may be negative. A single slice has no depth.
  glm::dvec3 sides() const;
  /// The paint for points that have the speed in w.
  Paint paint_for(const Array& points) const;
  /// A text that tells grids and paints apart, for View::description.
  std::string describe_grid() const;
  /// Adds the items of `view`, and keeps it until the frame ends.
  void draw_with(std::shared_ptr<View> view, const ViewContext& context, Items& items);

 private:
  Grid grid_;
  Paint paint_;
  std::vector<ArrayPart> chunks_;
  VectorGrid shape_{};
  std::shared_ptr<View> drawn_;
};

}  // namespace tandem::engine
