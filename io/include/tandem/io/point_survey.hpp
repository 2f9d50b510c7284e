#pragma once

#include <tandem/io/points.hpp>

namespace tandem {

/// The choices that must be made once for a whole cloud, from a sample taken all through it. They depend only
/// on the points, so the picture does not change with how far loading has come.
struct PointSurvey {
  /// About how many points there are.
  std::uint64_t estimated_count = 0;
  /// The median of each coordinate. Points are stored as floats relative to it.
  glm::dvec3 origin{};
  /// The length that a step of 1 has along each axis. It is usually 1. For longitude and latitude it is the
  /// metres in a degree at `latitude`, for an axis with a unit of its own it converts that to the unit of x,
  /// and for a depth that grows downward it is negative.
  glm::dvec3 stretch{1};
  /// For points in degrees, the latitude at which lengths from west to east are true.
  std::optional<double> latitude;
  /// The length that is drawn as 1: a power of ten for points over 1e30 or under 1e-30 across, and
  /// otherwise 1.
  double unit = 1;
  /// How many metres a length of 1 has after `stretch`, if the source says.
  std::optional<double> metres;
  /// A box around all the points except outliers, such as a failed measurement at (0, 0, 0).
  PointBounds bounds;
  /// The typical distance between neighbours, assuming that the points are spread over a surface.
  double spacing = 0;
  /// The axis that points up: 1 for y, or 2 for z.
  int up_axis = 2;
  /// Along each axis, 1% of the points lie below this.
  glm::dvec3 low{};
  /// Along each axis, 1% of the points lie above this.
  glm::dvec3 high{};

  /// Whether any sampled point has a colour other than black.
  bool has_color = false;
  /// Whether the sampled points differ in intensity.
  bool has_intensity = false;
  /// Whether the sampled points differ in class.
  bool has_classification = false;
  /// The value of a colour channel at full brightness: 1, 255 or 65535. It is found from the points, because
  /// many LAS files keep 8-bit colours in their 16-bit fields.
  float full_color = 255;
  /// The low end of the range that holds most intensities.
  double low_intensity = 0;
  /// The high end of that range.
  double high_intensity = 1;
  /// If the intensities span several decades, about the size that 1% of them lie below, not counting zeros.
  std::optional<double> small_intensity;
  /// Sentences that the user should see, such as that x and y were taken for degrees.
  std::vector<std::string> notes;

  /// Where a position in the source is drawn. That is the same position, unless `stretch` or `unit` is not 1.
  glm::dvec3 to_world(glm::dvec3 position) const { return position * stretch / unit; }
  /// Converts a drawn position back to the source's coordinates.
  glm::dvec3 from_world(glm::dvec3 position) const { return position * unit / stretch; }
  /// Converts a box as `to_world` converts a position.
  PointBounds box_in_world(const PointBounds& box) const {
    return {glm::min(to_world(box.min), to_world(box.max)), glm::max(to_world(box.min), to_world(box.max))};
  }
};

/// Surveys a source by reading at most a few hundred thousand points. Throws `file_format` if it has none.
/// Points in degrees are made true at `latitude`, or else at their own.
PointSurvey survey(const PointSource& source, std::optional<double> latitude = std::nullopt);

}  // namespace tandem
