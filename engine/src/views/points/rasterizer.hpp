#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "gpu/kernel_types.hpp"
#include "gpu/toolkit.hpp"
#include "scene/view.hpp"

namespace tandem::engine {

/// Whether a kernel can lower a depth and a colour in one atomic operation.
inline bool has_wide_atomics(const Device& device) {
  return device.info().has_extension("cl_khr_int64_extended_atomics");
}

/// One pass over all the points. Its three members are the first arguments of a kernel that includes
/// raster.cl.
struct Sweep {
  RasterView view;
  Arg colors;
  Arg depths;
};

struct PointSize {
  float radius = 0.0f;
  /// The bounds of the radius in pixels.
  float least = 0.0f;
  float most = 0.0f;
};

/// What a point left in one pixel.
struct RasterHit {
  glm::dvec3 position;  ///< In the space of the kernels' positions.
  std::uint32_t color;
};

/// Draws points by kernels: in one sweep with 64-bit atomics, or else in two that give the same pixels.
class Rasterizer {
 public:
  /// Launches kernels over every point that may show.
  using Draw = std::function<void(const Sweep&)>;

  /// The kernels' positions, and the radius, are in the space that `to_scene` takes to the scene's. That may
  /// only move them, and scale them alike along all axes.
  Rasterizer(const ViewContext& context, PointSize size, const glm::dmat4& to_scene = glm::dmat4(1));

  Kernel kernel(std::string_view file, std::string_view name, Toolkit::Defines defines = {}) const;
  Layer picture(const Draw& draw, float eye_dome) const;
  /// Draws only the pixel at `pixel`, from the top left. If no point covers it, it tries larger points.
  std::optional<RasterHit> pick(glm::vec2 pixel, const Draw& draw) const;

 private:
  void sweep(Sweep sweep, const Draw& draw) const;

  const ViewContext& context_;
  glm::dmat4 to_window_;
  bool wide_atomics_;
  RasterView view_;
};

}  // namespace tandem::engine
