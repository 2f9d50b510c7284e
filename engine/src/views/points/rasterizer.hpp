#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "views/drawing.hpp"
#include "views/toolkit.hpp"

namespace tandem::engine {

/// raster.cl's RasterView.
struct alignas(16) RasterView {
  glm::mat4 to_window;
  glm::ivec2 size;
  float radius;
  float least_radius;
  float most_radius;
  float depth_per_pixel;
  int pass;
  int unused;
};

/// One sweep over all the points. Its three members are the first arguments of a kernel that includes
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
  glm::dvec3 position;
  std::uint32_t color;
};

/// Draws points by kernels: in one sweep with 64-bit atomics, or else in two that give the same pixels.
class Rasterizer {
 public:
  /// Launches kernels over every point that may show.
  using Draw = std::function<void(const Sweep&)>;

  /// Positions and sizes, given and returned, are in the space that `projection` sees.
  Rasterizer(const ViewContext& context, const Projection& projection, PointSize size);

  Kernel kernel(std::string_view file, std::string_view name, Toolkit::Defines defines = {}) const;
  Layer picture(const Draw& draw, float eye_dome) const;
  /// Draws only the pixel at `pixel`, from the top left, or failing that looks a little around it.
  std::optional<RasterHit> probe(glm::vec2 pixel, const Draw& draw) const;

 private:
  void sweep(Sweep sweep, const Draw& draw) const;

  const ViewContext& context_;
  const Projection& projection_;
  bool wide_atomics_;
  RasterView view_;
};

}  // namespace tandem::engine
