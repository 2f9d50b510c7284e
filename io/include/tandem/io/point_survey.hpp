#pragma once

#include <tandem/io/points.hpp>

namespace tandem {

/// What must be decided once for a whole set of points, from a sample taken all through it. It depends on the
/// points alone, so a picture does not change with how far loading has come.
struct PointSurvey {
  std::uint64_t estimated_count = 0;
  /// Amid the points. Positions are narrowed to floats only after it has been subtracted.
  glm::dvec3 origin{};
  /// The length of a step of 1 along each axis. For longitude and latitude it is in metres, at the origin. It
  /// is negative for a depth that grows downward, and otherwise 1.
  glm::dvec3 stretch{1};
  /// The length that is drawn as 1: a power of ten for points over 1e9 or under 1e-9 across, and otherwise 1.
  double unit = 1;
  /// Holds all but strays, such as a failed measurement at (0, 0, 0).
  PointBounds bounds;
  /// The typical distance between neighbours, were the points spread over a surface.
  double spacing = 0;
  /// 1 for y or 2 for z.
  int up_axis = 2;
  /// The heights between which most points lie, along each axis.
  glm::dvec3 low{};
  glm::dvec3 high{};

  /// These are false also where the file has the field but leaves it constant.
  bool has_color = false;
  bool has_intensity = false;
  bool has_classification = false;
  /// 1, 255 or 65535. Many LAS files keep 8-bit colours in their 16-bit fields.
  float full_color = 255;
  double low_intensity = 0;
  double high_intensity = 1;

  /// Between the source's coordinates and those in which the points are drawn.
  glm::dvec3 to_world(glm::dvec3 position) const { return (position - origin) * stretch / unit; }
  glm::dvec3 from_world(glm::dvec3 position) const { return origin + position * unit / stretch; }
  PointBounds box_in_world(const PointBounds& box) const {
    return {glm::min(to_world(box.min), to_world(box.max)), glm::max(to_world(box.min), to_world(box.max))};
  }
};

/// Reads at most a few hundred thousand points. Throws `file_format` if the source has none.
PointSurvey survey(const PointSource& source);

}  // namespace tandem
