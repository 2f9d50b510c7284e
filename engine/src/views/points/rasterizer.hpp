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

/// A picture that is drawn over several frames, out of sight.
struct HiddenPixels {
  Buffer<std::uint32_t> colors;
  /// It is empty with 64-bit atomics.
  Buffer<std::uint32_t> depths;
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
  const RasterView& view() const { return view_; }
  /// How many pixels a length of 1 among the kernels' positions has, where w is 1.
  float pixels_per_unit() const { return pixels_per_unit_; }
  int passes() const { return wide_atomics_ ? 1 : 2; }

  Layer picture(const Draw& draw, float eye_dome) const;
  /// The picture as it was last drawn or shown.
  Layer layer(float eye_dome) const;
  /// Starts a picture in `pixels`. Every point must then go through each of the passes in turn.
  void clear(HiddenPixels& pixels) const;
  Sweep sweep_into(const HiddenPixels& pixels, int pass) const;
  /// Makes them the picture, and gives up their contents.
  void show(const HiddenPixels& pixels) const;
  /// Draws only the pixel at `pixel`, from the top left. If no point covers it, it tries larger points.
  std::optional<RasterHit> pick(glm::vec2 pixel, const Draw& draw) const;

 private:
  void sweep(Sweep sweep, const Draw& draw) const;
  SharedBuffer<glm::uvec2> packed_pixels() const { return context_.layer_buffer<glm::uvec2>("point pixels"); }
  SharedBuffer<std::uint32_t> split_colors() const {
    return context_.layer_buffer<std::uint32_t>("point colours");
  }
  SharedBuffer<std::uint32_t> split_depths() const {
    return context_.layer_buffer<std::uint32_t>("point depths");
  }

  const ViewContext& context_;
  glm::dmat4 to_window_;
  bool wide_atomics_;
  float pixels_per_unit_;
  RasterView view_;
};

}  // namespace tandem::engine
