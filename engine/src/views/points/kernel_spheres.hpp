#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "views/common/vertex_stream.hpp"
#include "views/points/point_arrays.hpp"

namespace tandem::engine {

/// Draws many opaque spheres. Kernels draw the small ones straight from the program's arrays, and list the
/// large ones for GL.
class KernelSpheres {
 public:
  /// Below this many, a hand-over and the launches cost a GPU more than GL takes to draw them all.
  static constexpr std::size_t fewest = 65536;

  /// The view's arrays must have been checked.
  explicit KernelSpheres(const Points& view) : arrays_(view) {}

  /// Whether GL can read the samples of a viewport of this size.
  static bool fits(glm::ivec2 size);
  /// Frees what kernels have kept for a view that GL now draws alone.
  static void free_memory(const ViewContext& context);
  /// It waits for the device, to learn whether there are any spheres of each size. The items refer to this
  /// object.
  void add_items(const ViewContext& context, Items& items);

 private:
  /// Sets `large_starts_`, and returns whether there are any small spheres.
  bool count(const ViewContext& context);
  void list_large(const ViewContext& context);
  void draw_large(const ViewContext& context, GlScope& gl) const;
  void draw_small(const ViewContext& context, SharedBuffer<glm::uvec2>& samples) const;

  PointArrays arrays_;
  SphereView view_{};
  /// For each block of spheres, how many large ones come before it; and then how many there are in all.
  std::vector<std::uint32_t> large_starts_;
  std::optional<VertexStream> large_;
};

}  // namespace tandem::engine
