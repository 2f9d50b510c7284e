#pragma once

#include <string>
#include <vector>

#include "views/points/cloud_kernels.hpp"
#include "views/points/cloud_levels.hpp"

namespace tandem::engine {

/// The picture of one view of a cloud, which it keeps from frame to frame.
///
/// A frame in which anything has changed draws the chunks that are on the device, and the coarse levels of
/// the others. The frames after it stream every chunk in view into a second picture, which then replaces that
/// draft.
class CloudPicture {
 public:
  /// What one frame draws with.
  struct Call {
    const ViewContext& context;
    CloudStore& store;
    const Rasterizer& rasterizer;
    const CloudKernels& kernels;
    const CloudLevels& levels;
  };

  /// The size of the second picture.
  static Bytes hidden_bytes(const ViewContext& context);

  /// Brings the rasterizer's layer up to date, or nearer to that. Returns whether it shows every loaded
  /// point.
  bool draw(const Call& call);

 private:
  void draw_at_once(const Call& call, const std::vector<CloudChunk*>& in_view);
  void refine(const Call& call, const std::vector<CloudChunk*>& in_view);

  /// What the layer was drawn from. It is empty while the layer is being drawn.
  std::string identity_;
  bool is_exact_ = false;
  HiddenPixels hidden_;
  /// The chunks that refining draws in turn, by their indices, and how many of those it has drawn.
  std::vector<std::size_t> steps_;
  std::size_t steps_done_ = 0;
};

}  // namespace tandem::engine
