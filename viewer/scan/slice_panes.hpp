#pragma once

#include <array>
#include <string>
#include <vector>

#include "scan/scan_parameters.hpp"
#include "scan/voxel_space.hpp"
#include "scene_file.hpp"

namespace tandem::viewer {

/// The panes that look at one volume's slices through its crosshair. Each shows the volume's own slices that
/// are nearest to axial, coronal or sagittal, turned as they lie in the world.
class SlicePanes {
 public:
  /// One pane of a frame.
  struct Pane {
    Viewport* viewport = nullptr;
    /// The axis of the world that it looks along, and the axis of the volume that counts its slices.
    int world_axis = 0;
    int axis = 0;
    /// Its normal points at the camera.
    WorldPlane plane;
    /// A slice that lies this far in front of another is drawn over it, and still shows the same voxels.
    double layer_gap = 0;
  };

  /// `space` and `shown` must outlive it.
  SlicePanes(const VoxelSpace& space, const ScanParameters& shown, const TextValues& saved);

  /// A single image has only one pane.
  std::vector<std::string> names() const;
  /// Aims the cameras of those panes that `stage` has, and returns them.
  std::vector<Pane> aim(Stage& stage) const;
  /// Draws each pane's text, crosshair and letters, and the crosshair in the 3D view.
  void draw_guides(Stage& stage) const;
  /// Moves the crosshair, pans and zooms. Returns how far the right button has dragged, in shares of a pane's
  /// height.
  glm::vec2 handle_input(Stage& stage, bool is_left_button_free);

  void save(TextValues& state) const;
  void reset() { looks_ = {}; }

 private:
  /// How a pane differs from showing the whole slice.
  struct Look {
    /// To the right and upward, in the world's unit.
    glm::dvec2 offset{0.0};
    double zoom = 1;
  };

  bool has_pane(int world_axis) const;
  void draw_crosshair(const Pane& pane) const;
  void step(const Pane& pane, Frame& frame, float notches);
  void pan_and_zoom(const Pane& pane, const Pointer& pointer, bool pans, float notches);

  const VoxelSpace& space_;
  const ScanParameters& shown_;
  glm::ivec3 facing_axes_;
  std::array<Look, 3> looks_{};
  /// What a touchpad has turned of the next notch.
  float spare_notches_ = 0.0f;
};

/// Draws the letters of a patient's six sides around the volume, but for those that face the
/// camera.
void draw_side_letters(Viewport& viewport, const VoxelSpace& space);

}  // namespace tandem::viewer
