#pragma once

#include <string>

#include "views/points/cloud_store.hpp"
#include "views/points/rasterizer.hpp"

namespace tandem::engine {

/// Launches the kernels that draw a cloud's chunks, with one view's colours and filter.
class CloudKernels {
 public:
  CloudKernels(const ViewContext& context, const Rasterizer& rasterizer, const PointSurvey& survey,
               const CloudPaint& paint, const ColorBy& mapped, const PointFilter& filter);

  /// Bytes that differ between any two that would draw the same points differently.
  std::string identity() const;
  /// At most how many pixels of `view` a chunk covers. It is 0 if the filter cuts all of it away.
  std::size_t pixels_of(const CloudChunk& chunk, const RasterView& view) const;

  void draw_whole(const Sweep& sweep, const CloudChunk& chunk) const;
  void draw_coarse(const Sweep& sweep, const CloudChunk& chunk) const;
  /// Draws behind any loaded points of the same surface.
  void draw_preview(const Sweep& sweep, const CloudChunks& preview) const;

 private:
  void draw_sample(const Sweep& sweep, const Buffer<std::uint32_t>& words, std::size_t first_header,
                   CloudSample sample) const;
  /// The side of a square that this many of the cloud's points would typically cover, in the clusters' space.
  float side_of(double points) const;

  const ViewContext& context_;
  const Rasterizer& rasterizer_;
  const PointSurvey& survey_;
  /// The length in the file that is 1 in the clusters' space.
  double file_unit_;
  CloudPaint paint_;
  CloudCut cut_;
  Buffer<std::uint32_t> map_;
  Toolkit::Defines defines_;
  Kernel draw_clusters_;
};

}  // namespace tandem::engine
