#pragma once

#include <vector>

#include <tandem/interop/detail/gl/objects.hpp>

#include "render/targets.hpp"
#include "views/toolkit.hpp"

namespace tandem::engine {

/// The light of glowing views, and the halo around it.
class Glow {
 public:
  Glow(Bridge& bridge, glm::ivec2 size);

  glm::ivec2 size() const { return light_.size(); }

  /// Whether views add their light to glow_counts.glsl, or else blend it into the framebuffer.
  static bool is_counted(const Bridge& bridge) { return !bridge.gl_info().is_software; }

  /// Starts a picture with no light.
  void clear();
  /// Takes away the light so far in a rectangle: x and y from the lower left, width and height.
  void erase(glm::ivec4 rect);
  /// Sets what a view needs for adding its light.
  void open();
  /// Makes `light` and `halo` from what was added.
  void spread(Toolkit& toolkit);

  gl::Name light() const { return light_.color(); }
  /// At half the size: the sum of `halo_count` ever wider blurs of the light.
  gl::Name halo() const { return halo_.front().color(); }
  std::size_t halo_count() const { return halo_.size(); }

 private:
  Reservation counts_charge_;
  gl::Texture counts_;
  /// Whether `counts_` may hold anything but zeros. `spread` leaves it empty.
  bool has_counts_ = true;
  Target light_;
  /// Half the size, a quarter, and so on.
  std::vector<Target> halo_;
};

}  // namespace tandem::engine
