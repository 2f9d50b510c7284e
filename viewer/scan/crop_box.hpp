#pragma once

#include <cstddef>
#include <optional>

#include "scan/scan_parameters.hpp"
#include "scan/voxel_space.hpp"
#include "scene_file.hpp"

namespace tandem::viewer {

/// A volume's clip box, in the 3D view and in the panes, with a handle in the middle of each face.
class CropBox {
 public:
  /// Both must outlive it.
  CropBox(const VoxelSpace& space, const ScanParameters& shown) : space_(space), shown_(shown) {}

  void draw(Stage& stage) const;
  /// Drags a handle. Returns whether that takes the left button.
  bool handle_input(Stage& stage);

 private:
  /// Faces are numbered as `ScanParameters::clip_ends` are.
  glm::dvec3 handle(std::size_t face) const;
  /// A handle's pixel, and how far that moves for the whole length of its axis.
  struct Track {
    glm::dvec2 pixel;
    glm::dvec2 motion;
  };
  /// Returns nothing if the handle cannot be dragged, as it is out of sight or moves along the line of sight.
  std::optional<Track> track(Viewport& viewport, std::size_t face) const;
  std::optional<std::size_t> face_near(Viewport& viewport, glm::dvec2 pixel) const;
  void draw_in(Viewport& viewport) const;

  const VoxelSpace& space_;
  const ScanParameters& shown_;
  /// The face under the pointer, or the one that is being dragged.
  std::optional<std::size_t> face_;
  bool is_dragging_ = false;
};

}  // namespace tandem::viewer
