#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tandem/engine/array.hpp>
#include <tandem/engine/transfer_function.hpp>
#include <tandem/engine/views.hpp>
#include <tandem/io/pyramid_options.hpp>
#include <tandem/io/volume_file.hpp>

namespace tandem {

namespace engine {
class ScanStore;
}

/// Says which part of a larger grid a Grid holds. All its fields count voxels of the whole. Parts that are
/// drawn by different processes meet without a seam if each holds two more voxels than its own on each side
/// that has a neighbour.
struct GridPart {
  /// The size of the whole grid.
  glm::ivec3 whole{0};
  /// Where the first of the Grid's values lies.
  glm::ivec3 corner{0};
  /// The voxels that it draws. They may be none.
  VoxelBox own;

  /// Compares all fields.
  bool operator==(const GridPart&) const = default;
};

/// Voxels on the device, x fastest, which may change every frame.
struct Grid {
  /// A buffer, a 3D image of one channel, a chunked buffer whose chunks hold two or more whole slices each,
  /// or an array of a SlabGrid. Vectors are shown by their length, and only NaN is missing. Of a SlabGrid
  /// that exceeds the budget, a window shows a reduced copy. A screenshot is always exact.
  Array values;
  /// The number of voxels along each axis. An image needs none, nor does an array of a SlabGrid.
  glm::ivec3 size{0};
  /// The lengths of a voxel's edges.
  glm::dvec3 spacing{1.0};
  /// The first voxel's outer corner.
  glm::dvec3 origin{0.0};
  /// For a Volume or a Slice of which other processes draw the rest. `origin`, and all that the view says in
  /// shares or lengths of the volume, then refer to the whole.
  std::optional<GridPart> part = std::nullopt;
};

/// One channel and time step of a volume of any size, from a file or a VolumeSource of your own. It is placed
/// where its VolumeInfo says. Its bricks are managed memory that is filled from the volume's pyramid, so
/// eviction simply drops them.
///
/// A window shows a coarse picture while the pyramid is built or the view moves, and the exact one at rest. A
/// screenshot is always exact. Copies share the bricks, which belong to the App that first draws them.
class Scan {
 public:
  /// Starts to build the pyramid. Throws `invalid_argument` if `source` is null, or lacks the channel or the
  /// time step.
  explicit Scan(std::shared_ptr<const VolumeSource> source, VolumeSelection selection = {},
                PyramidOptions options = {});
  /// Does the same for the first channel and time step of a file.
  explicit Scan(const VolumeFile& file, PyramidOptions options = {})
      : Scan(std::make_shared<const VolumeFile>(file), {}, std::move(options)) {}
  /// Moving copies too, so a Scan is never empty.
  Scan(const Scan&) = default;
  /// Makes this share the other's bricks.
  Scan& operator=(const Scan&) = default;

  /// What the source says of itself.
  const VolumeInfo& info() const;
  /// Waits until the pyramid is built, but no longer than `seconds`, and returns whether it is. Throws what
  /// the building threw.
  bool wait(double seconds) const;
  /// How much of the pyramid is built, from 0 to 1. Throws what the building threw.
  float progress() const;
  /// The least and the greatest of the values that have been read so far, if there are any.
  std::optional<ValueRange> value_range() const;
  /// The same without the few most extreme values. A view that is given no range takes this one.
  std::optional<ValueRange> bulk() const;
  /// Reads one voxel's value. Returns nothing if it is missing, lies outside, or the pyramid is not built
  /// yet.
  std::optional<double> value_at(glm::ivec3 voxel) const;
  /// A preset, fitted to the values that have been read so far.
  TransferFunction fitted_transfer(TransferPreset preset) const;
  /// Where a position in the header's space is drawn. That is the same position, unless no camera could show
  /// it: a scan over 1e9 of its lengths from zero is moved there, and one over 1e30 or under 1e-30 across is
  /// scaled by a power of ten.
  glm::dvec3 to_world(glm::dvec3 position) const;

 private:
  friend struct engine::Internals;

  std::shared_ptr<engine::ScanStore> store_;
};

/// What a Volume or a Slice shows. A Pick of either view has the voxel's index, and its value unless that is
/// missing.
using VoxelSource = std::variant<Grid, Scan>;

/// What a Volume makes of the samples along each ray.
enum class VolumeMode {
  blend,    ///< Each sample adds its colour, and hides what lies behind it by its opacity.
  maximum,  ///< The highest value along each ray.
  surface,  ///< The surface on which the values cross `level`, upward or downward.
};

/// Voxels, drawn by casting rays. It is composed by depth with all other views, and with volumes that overlap
/// it. The overlay has an editor for its transfer function, whose changes hold whenever the program gives the
/// function that was changed.
struct Volume {
  /// The voxels.
  VoxelSource data;
  /// What each ray shows.
  VolumeMode mode = VolumeMode::blend;
  /// The colours, from the bottom of the range to its top.
  Colormap map = Colormap::inferno;
  /// The values at the ends of the map. Left out, it follows the data.
  std::optional<ValueRange> range;
  /// The opacity over the range, as `TransferFunction::from_colormap` takes it.
  std::vector<glm::vec2> opacity;
  /// If it has stops, it replaces `map`, `range` and `opacity`.
  TransferFunction transfer;
  /// Opacity `a` over a distance `d`, in lengths of the volume's longest side, lets `exp(-density * a * d)`
  /// through.
  float density = 100.0f;
  /// The value of a surface. By default, the middle of the range.
  std::optional<double> level;
  /// From 0, where colours are as the transfer function has them, to 1, where gradients are lit like
  /// surfaces.
  float shading = 1.0f;
  /// The part that is drawn, in shares of the volume's own axes.
  Bounds clip{glm::vec3(0.0f), glm::vec3(1.0f)};
  /// The title of the colour bar. Without one there is no bar. It marks how far values lie beyond its range.
  std::string label;
  /// The colour of a surface, whose alpha may make it translucent. By default, the opaque colour that `level`
  /// maps to.
  std::optional<Color> color;
  /// From 0 to 1. It multiplies the alpha of a surface, or of a maximum.
  float surface_opacity = 1.0f;
  /// How values are spaced along the map, or between the stops of `transfer`.
  Scale scale = Scale::linear;
  /// If there are any, values are whole numbers that are never blended, and all others count as NaN. Each
  /// category is as opaque as its colour, and a surface is drawn around each.
  std::vector<Category> categories = {};
  /// A frame's views that have the same name here share one range and one bar.
  std::string group = {};
  /// For the channels of one volume in the mode `maximum`. The colours of all such views that are in the same
  /// place are added up, so that red and green give yellow.
  bool additive = false;
};

/// A plane in the world.
struct WorldPlane {
  /// Any point of it.
  glm::dvec3 point{0.0};
  /// Its normal, of any length.
  glm::dvec3 normal{0.0, 0.0, 1.0};
};

/// A plane through voxels.
struct Slice {
  /// The voxels.
  VoxelSource data;
  /// In the volume's own axes: (0, 0, 1) gives its xy plane.
  glm::vec3 normal{0.0f, 0.0f, 1.0f};
  /// Along the normal, from 0 at the first voxel that the plane can meet to 1 at the last.
  float position = 0.5f;
  /// The colours, from the bottom of the range to its top.
  Colormap map = Colormap::viridis;
  /// The values at the ends of the map. Left out, it follows the data.
  std::optional<ValueRange> range;
  /// Whether values blend from one voxel's middle to the next.
  bool interpolate = true;
  /// The part that is drawn, in shares of the volume's own axes.
  Bounds clip{glm::vec3(0.0f), glm::vec3(1.0f)};
  /// The title of the colour bar. Without one there is no bar.
  std::string label;
  /// What a pixel shows of the several voxels under it. Missing ones count for neither choice.
  Minify minify = Minify::average;
  /// From 0 to 1.
  float opacity = 1.0f;
  /// How values are spaced along the map.
  Scale scale = Scale::linear;
  /// If there are any, values are whole numbers that are never blended, and all others count as NaN.
  std::vector<Category> categories = {};
  /// A frame's views that have the same name here share one range and one bar.
  std::string group = {};
  /// For the channels of one volume. The colours of all such slices that are in the same place are added up.
  bool additive = false;
  /// It replaces `normal` and `position`. With it, the slices of volumes that lie differently line up.
  std::optional<WorldPlane> plane = std::nullopt;
};

}  // namespace tandem
