
#include <fmt/format.h>

#include <cmath>

#include <glm/common.hpp>

#include <tandem/io/detail/bricks.hpp>

#include "gpu/value_colors.hpp"
#include "util/internals.hpp"
#include "views/common/color_scale.hpp"
#include "views/common/staging.hpp"
#include "views/volumes/voxels.hpp"

namespace tandem::engine {
namespace {

// A Grid has one level, with a brick for each chunk. Its cells are measured again in every frame, since the
// program may have changed it.
class GridVoxels : public Voxels {
 public:
  explicit GridVoxels(Grid grid) : grid_(std::move(grid)) {}

  const std::string& name() const override { return grid_.values.name(); }
  glm::ivec3 size() const override { return grid_.part ? grid_.part->whole : grid_.size; }
  std::optional<GridPart> part() const override { return grid_.part; }

  glm::dmat4 to_world() const override {
    const glm::dvec3& step = grid_.spacing;
    return {{step.x, 0, 0, 0}, {0, step.y, 0, 0}, {0, 0, step.z, 0}, {grid_.origin, 1}};
  }

  std::span<VoxelLevel> levels(const ViewContext& context, ValueRange shown, Scale scale) override {
    const TexelCoding coding = float_coding_for(shown, scale);
    const bool fits_floats = scale.kind == Scale::Kind::linear || resolves(coding, shown, scale);
    level_ = fits_floats ? level_in(coding) : level_of_places(shown, scale);
    const auto& image = storage_of(grid_.values).image;
    if (image && !context.toolkit.filters_images(image->format))
      level_.defines.emplace_back("OWN_FILTER", "1");
    auto& kept = context.memory.get<std::vector<Buffer<glm::vec2>>>("cells");
    kept.resize(level_.bricks.size());
    for (std::size_t i = 0; i < kept.size(); ++i) {
      const std::size_t count = cell_count(level_.bricks[i].shape);
      if (!kept[i] || kept[i].size() != count)
        kept[i] = context.device.buffer<glm::vec2>(grid_.values.name() + " cells", count);
      level_.bricks[i].cells = kept[i];
    }
    return {&level_, 1};
  }

  ValueSurvey survey(const ViewContext& context, Scale scale, bool needs_span) override {
    return grid_.part && grid_.part->own.empty() ? ValueSurvey() : survey_grid(context, scale, needs_span);
  }

  std::shared_ptr<const Histogram> histogram(const ViewContext& context) const override {
    const Surveyor surveyor = [&](bool needs_span) {
      return survey_grid(context, Scale::linear, needs_span);
    };
    const TexelCoding coding = float_coding_for(color_scale(context, {}, surveyor).range, Scale::linear);
    std::vector<double> values;
    for (const float sample : samples(context, coding, {{}, grid_.size}, spread()))
      values.push_back(sample * coding.scale + coding.offset);
    return std::make_shared<const Histogram>(std::move(values));
  }

  std::optional<double> value_at(const ViewContext& context, glm::ivec3 voxel) const override {
    if (grid_.part) voxel = glm::clamp(voxel - grid_.part->corner, glm::ivec3(0), grid_.size - 1);
    if (storage_of(grid_.values).image)
      return samples(context, {}, {voxel, voxel + 1}, glm::ivec3(1)).front();
    return fetch_value(context, grid_.values,
                       (static_cast<std::size_t>(voxel.z) * grid_.size.y + voxel.y) * grid_.size.x + voxel.x);
  }

 private:
  VoxelLevel level_in(const TexelCoding& coding) const {
    const auto& image = storage_of(grid_.values).image;
    VoxelLevel level{
        .defines = image ? image_defines(image->format) : buffer_defines(layout_of(grid_.values)),
        .scale = coding.scale,
        .offset = coding.offset};
    if (image) {
      level.bricks.push_back({.core = {{}, grid_.size},
                              .shape = {.size = {grid_.size, 0}, .own_end = grid_.size.z},
                              .data = {storage_of(grid_.values).parts[0].data}});
    } else {
      add_chunks(level);
    }
    if (coding.scale != 1 || coding.offset != 0) level.defines.emplace_back("RESCALED", "1");
    for (Brick& brick : level.bricks) brick.shape.rescale.linear = make_rescale(coding.offset, coding.scale);
    return level;
  }

  // Takes each voxel to its place on the scale before it is rounded to a float.
  VoxelLevel level_of_places(ValueRange shown, Scale scale) const {
    VoxelLevel level = level_in({});
    level.offset = scale.forward(shown.min);
    level.scale = scale.forward(shown.max) - level.offset;
    level.holds_places = true;
    level.defines.emplace_back("RESCALED", "2");
    for (Brick& brick : level.bricks) brick.shape.rescale = make_to_map(shown, scale);
    return level;
  }

  ValueSurvey survey_grid(const ViewContext& context, Scale scale, bool needs_span) const {
    if (!storage_of(grid_.values).image)
      return survey_values(context, grid_.values, voxel_count(grid_.size), scale, needs_span);
    return survey_values(context, image_extremes(context, needs_span || context.exact), {}, scale,
                         needs_span);
  }

  void add_chunks(VoxelLevel& level) const {
    const std::size_t slice = static_cast<std::size_t>(grid_.size.x) * grid_.size.y;
    std::vector<ArrayPart> parts = storage_of(grid_.values).parts;
    std::erase_if(parts, [&](const ArrayPart& part) { return part.first >= voxel_count(grid_.size); });
    if (parts.size() > 1) level.defines.emplace_back("HAS_NEIGHBOURS", "1");
    // A part of a periodic grid has slices beyond the ends of the whole, which must not be sampled.
    const int lowest = grid_.part ? std::max(-grid_.part->corner.z, 0) : 0;
    const int highest = grid_.part ? std::min(size().z - grid_.part->corner.z, grid_.size.z) : grid_.size.z;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const auto begin = static_cast<int>(parts[i].first / slice);
      const auto end = static_cast<int>(std::min<std::size_t>(begin + parts[i].size / slice, grid_.size.z));
      if (end <= lowest || begin >= highest) continue;
      const int first = std::max(begin - BrickGrid::apron, lowest);
      const int last = std::min(end + BrickGrid::apron, highest);
      level.bricks.push_back({.core = {{0, 0, begin}, {grid_.size.x, grid_.size.y, end}},
                              .corner = {0, 0, first},
                              .shape = {.size = {grid_.size.x, grid_.size.y, last - first, 0},
                                        .own_begin = begin - first,
                                        .own_end = end - first,
                                        .slices_before = static_cast<int>(parts[0].size / slice),
                                        .first_slice = first},
                              .data = {i > 0 ? parts[i - 1].data : nullptr, parts[i].data,
                                       i + 1 < parts.size() ? parts[i + 1].data : nullptr}});
    }
  }

  // The stride that leaves at most 64 voxels each way.
  glm::ivec3 spread() const { return (grid_.size + 63) / 64; }

  // Every `stride`th voxel of `box`.
  std::vector<float> samples(const ViewContext& context, const TexelCoding& coding, const VoxelBox& box,
                             glm::ivec3 stride) const {
    const VoxelLevel level = level_in(coding);
    const glm::ivec3 counts = (box.size() + stride - 1) / stride;
    Buffer<float> found = context.device.buffer<float>("voxel samples", voxel_count(counts));
    for (const Brick& brick : level.bricks) {
      if (brick.core.max.z <= box.min.z || brick.core.min.z >= box.max.z) continue;
      context.toolkit.kernel("volumes/voxels.cl", "gather_voxels", level.defines)
          .launch(Range(found.size()).padded_to_groups_of(64),
                  brick.arguments({glm::ivec4(box.min - brick.corner, 0), glm::ivec4(stride, 0),
                                   glm::ivec4(counts, 0), found}));
    }
    return found.read();
  }

  // Reduces the image to a short buffer with the same extremes. Unless it `must_be_fresh`, the result may be
  // some frames old.
  Buffer<float> image_extremes(const ViewContext& context, bool must_be_fresh) const {
    struct Gathered {
      Buffer<float> values;
      int frames_left = 0;
    };
    auto& [values, frames_left] = context.memory.get<Gathered>();
    if (!must_be_fresh && --frames_left > 0) return values;
    frames_left = 16;
    constexpr std::size_t columns = 64;
    const std::size_t rows = std::min<std::size_t>(voxel_count(grid_.size) / (256 * columns) + 1, 1024);
    if (!values || values.size() != 5 * columns * rows)
      values = context.device.buffer<float>(name() + " extremes", 5 * columns * rows);
    const VoxelLevel level = level_in({});
    context.toolkit.kernel("volumes/voxels.cl", "gather_extremes", level.defines)
        .launch(Range(columns, rows).padded_to_groups_of(columns, 1),
                level.bricks[0].arguments({overwrite(values)}));
    return values;
  }

  Grid grid_;
  VoxelLevel level_;
};

Error unsuitable_grid(const Grid& grid, std::string_view view, const std::string& problem) {
  return {ErrorCode::invalid_argument, grid.values.name(),
          fmt::format("{}::data, '{}', {}.", view, grid.values.name(), problem)};
}

void check_part(const Grid& grid, std::string_view view) {
  if (!grid.part) return;
  const auto& [whole, corner, own] = *grid.part;
  const VoxelBox present{glm::max(corner, 0), glm::min(corner + grid.size, whole)};
  if (present.empty() || (!own.empty() && (glm::min(own.min, present.min) != present.min ||
                                           glm::max(own.max, present.max) != present.max)))
    throw unsuitable_grid(grid, view, "has a `part` that does not lie within both its values and the whole");
}

}  // namespace

void check_grid(const Grid& grid, std::string_view view) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isnormal(grid.spacing[axis]) || !std::isfinite(grid.origin[axis]))
      throw unsuitable_grid(grid, view, "needs a finite origin, and a spacing that is not zero");
  }
  if (storage_of(grid.values).image) return;
  check_elements(grid.values, fmt::format("{}::data", view), 1, 4);
  const glm::ivec3 size = grid.size;
  const auto slice = static_cast<std::size_t>(size.x) * size.y;
  if (size.x < 1 || size.y < 1 || size.z < 1 ||
      grid.values.size() / slice < static_cast<std::size_t>(size.z)) {
    throw unsuitable_grid(grid, view,
                          fmt::format("has {} elements, which do not fill a Grid::size of {}x{}x{}",
                                      grid.values.size(), size.x, size.y, size.z));
  }
}

std::shared_ptr<Voxels> grid_voxels(const Grid& grid, std::string_view view) {
  check_grid(grid, view);
  const Array& values = grid.values;
  const auto refuse = [&](const std::string& problem) { return unsuitable_grid(grid, view, problem); };
  Grid checked = grid;
  if (const auto& image = storage_of(values).image) {
    const TexelFormat format = image->format;
    if (image->extent.depth < 2 ||
        (format != TexelFormat::r8 && format != TexelFormat::r16 && format != TexelFormat::r32f)) {
      throw refuse("must be a 3D image of r8, r16 or r32f");
    }
    checked.size = {image->extent.width, image->extent.height, image->extent.depth};
    check_part(checked, view);
    return std::make_shared<GridVoxels>(std::move(checked));
  }
  check_part(grid, view);
  const auto slice = static_cast<std::size_t>(grid.size.x) * grid.size.y;
  if (const std::size_t chunk = storage_of(values).parts[0].size;
      storage_of(values).parts.size() > 1 && (chunk % slice != 0 || chunk < 2 * slice)) {
    throw refuse(
        fmt::format("has chunks of {} elements. Give each two or more whole slices of {}", chunk, slice));
  }
  return std::make_shared<GridVoxels>(std::move(checked));
}

}  // namespace tandem::engine
