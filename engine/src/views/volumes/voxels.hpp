#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <tandem/engine/volume.hpp>
#include <tandem/io/detail/volume_pyramid.hpp>

#include "gpu/elements.hpp"
#include "gpu/rescale.hpp"
#include "gpu/toolkit.hpp"
#include "scene/canvas.hpp"
#include "scene/color_groups.hpp"
#include "scene/view.hpp"

namespace tandem::engine {

/// A part of a volume that one launch can sample.
struct Brick {
  /// The voxels of its level that it alone draws. It also stores a few around them, from `corner` on.
  VoxelBox core;
  glm::ivec3 corner{0};
  BrickShape shape{};
  /// The kernel's arguments after the shape: an image, or three buffers.
  std::vector<Arg> data;
  /// Its memory, if that is restored from a Source, which takes time.
  std::optional<ManagedMemory> streamed;
  /// Bounds on its values, if they are known without reading it.
  std::optional<ValueBounds> values;
  /// The least and greatest value in each cell, once `is_measured`.
  Buffer<glm::vec2> cells;
  bool is_measured = false;

  bool is_on_device() const {
    return !streamed || streamed->place() == Place::device || streamed->place() == Place::packed;
  }
  /// What it takes of the budget, if it is streamed.
  Bytes streamed_bytes() const { return streamed ? streamed->bytes() + cells.bytes() : 0; }
  /// The arguments for a kernel whose first parameters are a BrickShape and VOXEL_PARAMETERS.
  std::vector<Arg> arguments(std::initializer_list<Arg> others) const;
};

/// A volume at one resolution.
struct VoxelLevel {
  /// How many of the volume's own voxels one of this level's spans.
  glm::ivec3 stride{1};
  std::vector<Brick> bricks;
  /// How kernels read the bricks, and what a sample then stands for: `sample * scale + offset`.
  Toolkit::Defines defines;
  double scale = 1;
  double offset = 0;
  /// Whether that is a place on the view's scale, rather than a value.
  bool holds_places = false;
  /// cast.cl's SLOTS: 1, or 8 where all the bricks have one shape.
  std::size_t bricks_per_launch = 1;
};

/// A Grid or a Scan, as Volume and Slice draw it.
class Voxels {
 public:
  virtual ~Voxels() = default;

  /// The name of the buffer or the file.
  virtual const std::string& name() const = 0;
  /// The same without a file's folders, which would fill a small viewport's line of progress.
  virtual std::string short_name() const { return name(); }
  /// As View::notes.
  virtual std::vector<std::string> notes() const { return {}; }
  virtual glm::ivec3 size() const = 0;
  /// From voxels, counted from the outer corner of the first, to the world.
  virtual glm::dmat4 to_world() const = 0;
  /// Set if only a part of the voxels is here. Bricks then count from its corner, and all else from the
  /// whole's.
  virtual std::optional<GridPart> part() const { return std::nullopt; }

  /// Picks up what has been read since the last call. Each picture begins with it.
  virtual void update(const ViewContext& /*context*/) {}
  /// The levels that can be drawn now, finest first, each with its bricks in no order. There may be none yet.
  /// Their samples resolve the values in `shown` on this scale.
  virtual std::span<VoxelLevel> levels(const ViewContext& context, ValueRange shown, Scale scale) = 0;
  /// How much has been read, from 0 to 1. Below 1, the finest level is only a preview.
  virtual float progress() const { return 1.0f; }
  /// A number that changes whenever the voxels do, or nothing if that cannot be known.
  virtual std::optional<std::uint64_t> version() const { return std::nullopt; }

  /// As `survey_values`, of the voxels.
  virtual ValueSurvey survey(const ViewContext& context, Scale scale, bool needs_span) = 0;
  virtual std::shared_ptr<const Histogram> histogram(const ViewContext& context) const = 0;
  virtual std::optional<double> value_at(const ViewContext& context, glm::ivec3 voxel) const = 0;

  Bounds bounds() const;
  std::size_t index_of(glm::ivec3 voxel) const;
};

/// Throws `invalid_argument`, naming `view`, for a Grid whose fields do not agree.
std::shared_ptr<Voxels> voxels_of(const VoxelSource& source, std::string_view view);

/// Whether floats in this coding tell apart the values in `shown` as finely as a transfer table does.
bool resolves(const TexelCoding& coding, ValueRange shown, Scale scale);
/// A coding that resolves `shown`. It leaves the values unchanged if it can. Floats cannot resolve
/// more than 30 decades of a scale that is not linear, and then this is only the best coding there is.
TexelCoding float_coding_for(ValueRange shown, Scale scale);

/// How kernels read elements from buffers.
Toolkit::Defines buffer_defines(const ElementLayout& layout);
/// How kernels read an image, whose 8- and 16-bit texels come as fractions of `full_texel`.
Toolkit::Defines image_defines(TexelFormat format);
double full_texel(TexelFormat format);

std::size_t cell_count(const BrickShape& shape);

/// Throws `invalid_argument`, naming `view`, unless the grid has a place, and any buffer of it fills its
/// size.
void check_grid(const Grid& grid, std::string_view view);
std::shared_ptr<Voxels> grid_voxels(const Grid& grid, std::string_view view);
/// The same for a Grid whose values are an array of a SlabGrid.
std::shared_ptr<Voxels> slab_voxels(Grid grid, std::string_view view);

}  // namespace tandem::engine
