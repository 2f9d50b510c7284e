#pragma once

#include <optional>

#include "scene_file.hpp"

namespace tandem::viewer {

/// The box and the slab that cut a cloud, and the tools that draw them in the picture. Both are kept in the
/// file's own coordinates.
class CloudCutter {
 public:
  CloudCutter(const PointCloud& cloud, const TextValues& saved);

  /// What is left. While a cut is being drawn anew, the old one of its kind does not count.
  PointFilter filter() const;
  /// The box around what is left, in the world.
  Bounds bounds() const;

  void handle_input(Stage& stage);
  /// `camera` is that of the 3D view.
  void draw_panel(Camera& camera);
  void save(TextValues& state) const;
  void clear();

 private:
  enum class Tool { none, slab, box };

  /// An upright slab along a line.
  struct Slab {
    glm::dvec3 from;
    glm::dvec3 to;
    /// It has a length of 1 in the world.
    glm::dvec3 normal;
    /// In the world, times the survey's `unit`.
    double thickness;
  };

  void take_up(Tool tool, Camera& camera);
  void draw_outline(Viewport& viewport, glm::dvec3 from, glm::dvec3 to) const;
  /// These take the ends of a drag, in the world.
  void cut_slab(glm::dvec3 from, glm::dvec3 to, int up);
  void cut_box(glm::dvec3 from, glm::dvec3 to, int up);
  void look_side_on(Camera& camera) const;
  void draw_slab_rows(Slab& slab, Camera& camera) const;
  void draw_box_rows();

  PointCloud cloud_;
  /// A side that cuts nothing lies beyond any point.
  PointBounds box_;
  std::optional<Slab> slab_;
  Tool tool_ = Tool::none;
  std::optional<glm::dvec3> drag_start_;
  /// The width of the 3D view divided by its height.
  float aspect_ = 1.0f;
};

}  // namespace tandem::viewer
