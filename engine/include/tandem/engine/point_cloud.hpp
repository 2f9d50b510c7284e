#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tandem/engine/colormap.hpp>
#include <tandem/engine/geometry.hpp>
#include <tandem/engine/scale.hpp>
#include <tandem/io/point_survey.hpp>

namespace tandem {

namespace engine {
class CloudStore;
struct Internals;
}  // namespace engine

/// Makes a cloud line up with the others of a scene.
struct CloudPlacement {
  /// The scene's unit of length. A source that names its own is converted to it.
  std::optional<double> metres;
  /// For points in degrees: the PointSurvey::latitude of the scene's first such cloud.
  std::optional<double> latitude;
};

/// The points of a file or generator, however many, as a Cloud view draws them: sorted in space, at 12 bytes
/// each, in managed buffers that make way when the budget is short.
///
/// They load in the background while a window shows a preview and those that have arrived; a screenshot waits
/// for all. If those in view exceed the budget, a changing view draws fewer and larger points, and a still
/// one refines to the full picture. They stand at their own coordinates, or where `survey().to_world` says
/// for a file in degrees or depths. Copies share the points, which belong to the App that first draws them.
class PointCloud {
 public:
  /// Surveys the source, and starts to load it.
  explicit PointCloud(std::shared_ptr<const PointSource> source, const CloudPlacement& placement = {});
  /// Moving copies too, so a PointCloud is never empty.
  PointCloud(const PointCloud&) = default;
  /// Makes this share the other's points.
  PointCloud& operator=(const PointCloud&) = default;

  /// What a sample of the points has shown: their extent, their up axis and which fields they have.
  const PointSurvey& survey() const;
  /// How many points have been loaded.
  std::uint64_t size() const;
  /// How much has been loaded, from 0 to 1. It reaches 1 only when loading has finished.
  float progress() const;
  /// The smallest box that holds the loaded points, in the source's coordinates.
  const PointBounds& bounds() const;
  /// The classes that the loaded points have.
  const std::bitset<256>& classes() const;
  /// Of the loaded points that `filter` keeps, the one nearest to a position in the world, such as a Pick's.
  /// It is read again from the source.
  std::optional<PointRecord> nearest(glm::dvec3 position, const PointFilter& filter = {}) const;

 private:
  friend struct engine::Internals;

  std::shared_ptr<engine::CloudStore> store_;
};

/// What colours the points of a Cloud.
enum class CloudColor {
  automatic,       ///< `rgb` if the points have colours, otherwise `height`.
  rgb,             ///< The points' own colours.
  height,          ///< Along the camera's up axis.
  intensity,       ///< The strength of the return, or whichever number the file has in its place.
  classification,  ///< In the customary colours of the ASPRS classes.
};

/// A view of a PointCloud.
struct Cloud {
  /// The points to draw.
  PointCloud points;
  /// What colours them.
  CloudColor color = CloudColor::automatic;
  /// The colours of heights and intensities.
  Colormap map = Colormap::viridis;
  /// At 1, neighbours just close the gaps between them. A point is never smaller than a pixel.
  float point_size = 1.0f;
  /// The strength of eye-dome lighting, which shows shape by darkening what lies behind its neighbours.
  float eye_dome = 1.0f;
  /// The values at the ends of the map. Left out, it spans the bulk of the heights or intensities.
  std::optional<ValueRange> range = std::nullopt;
  /// The title of the colour bar. By default, what the colours show.
  std::string label = {};
  /// How values are spaced along the map.
  Scale scale = Scale::linear;
  /// If there are any, values are whole numbers that are never blended, and all others count as NaN. They
  /// replace the customary classes.
  std::vector<Category> categories = {};
  /// A frame's views that have the same name here share one range and one bar.
  std::string group = {};
  /// The points to draw and pick. The legend strikes out the classes that it hides.
  PointFilter filter = {};
  /// Below 1, the nearest points form one translucent surface, through which other views show.
  float opacity = 1.0f;
};

/// The name that LAS gives a class, such as "ground", or "class 40".
std::string classification_name(std::uint8_t classification);

}  // namespace tandem
