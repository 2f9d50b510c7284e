#include "views/volumes/cast_pass.hpp"

#include <CL/cl.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numbers>
#include <numeric>

#include "gpu/watchdog.hpp"

namespace tandem::engine {
namespace {

// Fills in how rays run through voxels that `to_eye` takes to eye space.
void aim_rays(const Projection& projection, const glm::dmat4& to_eye, CastView& view) {
  const glm::dmat4 from_eye = glm::inverse(to_eye);
  const glm::dmat4 lens = projection.projection;
  // `across` takes a pixel to its offset from the view axis. In perspective, that is at a distance of one.
  const glm::dvec2 half(1 / lens[0][0], 1 / lens[1][1]);
  const glm::dvec2 pixel = 2.0 * half / glm::dvec2(projection.size);
  const glm::dmat3 across = glm::dmat3(from_eye) * glm::dmat3({-half, 0}, {pixel.x, 0, 0}, {0, pixel.y, 0});
  glm::dmat3 origin = projection.perspective ? glm::dmat3(0) : across;
  glm::dmat3 direction = projection.perspective ? across : glm::dmat3(0);
  origin[0] += glm::dvec3(from_eye[3]);
  direction[0] -= glm::dvec3(from_eye[2]);
  view.origin = Columns3(origin);
  view.direction = Columns3(direction);
}

void describe_depths(const Projection& projection, CastView& view) {
  const glm::dmat4 from_clip = glm::inverse(glm::dmat4(projection.projection));
  const glm::dvec4 front = from_clip[3] - from_clip[2];
  view.linearize = {-front.z, -2 * from_clip[2].z, front.w, 2 * from_clip[2].w};
  view.front = static_cast<float>(-front.z / front.w);
}

DepthSpan depths_of(const glm::dmat4& to_eye, glm::dvec3 min, glm::dvec3 max, double margin) {
  const double middle = -(to_eye * glm::dvec4((min + max) / 2.0, 1)).z;
  const double reach =
      glm::dot(glm::abs(glm::dvec3(to_eye[0].z, to_eye[1].z, to_eye[2].z)), (max - min) / 2.0) + margin +
      1e-6 * std::abs(middle);
  return {static_cast<float>(middle - reach), static_cast<float>(middle + reach)};
}

// Fills in how samples become positions in the table, and returns the spacing that is left to the kernel.
Scale::Kind aim_at_table(const VoxelLevel& level, const VoxelColors& colors, const TransferTable& table,
                         CastView& view) {
  const Scale& scale = colors.scale;
  if (scale.kind == Scale::Kind::linear || level.holds_places) {
    view.table_scale = static_cast<float>(level.scale * table.entries_per_unit());
    view.table_offset = static_cast<float>(table.position_at(level.offset));
    return Scale::Kind::linear;
  }
  const bool is_log = scale.kind == Scale::Kind::log;
  const double middle = is_log ? std::midpoint(colors.places().min, colors.places().max) : 0;
  const double unit = is_log ? scale.inverse(middle) : scale.threshold;
  view.table_scale = static_cast<float>(level.scale / unit);
  view.table_offset = static_cast<float>(level.offset / unit);
  view.spaced_scale = static_cast<float>(table.entries_per_unit() * (is_log ? std::numbers::log10e : 1));
  view.spaced_offset = static_cast<float>(table.position_at(middle));
  return scale.kind;
}

void measure_cells(const ViewContext& context, const VoxelLevel& level, Brick& brick) {
  if (brick.is_measured) return;
  context.toolkit.kernel("volumes/voxels.cl", "measure_cells", level.defines)
      .launch(Range(brick.cells.size(), ITEMS_PER_CELL).padded_to_groups_of(CELLS_PER_GROUP, ITEMS_PER_CELL),
              brick.arguments({overwrite(brick.cells)}));
  brick.is_measured = true;
}

// The most voxels that one ray crosses in a brick.
double ray_length(const Brick& brick, const CastView& view) {
  return view.slab.z > 0.0f ? double{SLAB_BINS} : glm::length(glm::dvec3(brick.core.size()));
}

// How many rows of `rays` cross about `voxels` voxels in all. They make whole work groups.
int rows_for(double voxels, double length, ScreenBox rays) {
  constexpr int group_height = 8;
  const double groups = voxels / (length * (rays.max.x - rays.min.x) * group_height);
  return group_height * static_cast<int>(std::clamp(groups, 1.0, 1e4));
}

}  // namespace

CastView view_of_camera(const Projection& projection, int pixel_stride) {
  CastView view{.size = projection.size, .pixel_stride = pixel_stride};
  describe_depths(projection, view);
  return view;
}

CastPass::CastPass(const Voxels& voxels, VoxelLevel& level, const CastSettings& settings,
                   const TransferTable& table, int pixel_stride)
    : level_(&level), table_(&table), part_(voxels.part()), mode_(settings.mode) {
  const glm::dvec3 stride = level.stride;
  glm::dmat4 to_scene = settings.to_scene;
  double longest_side = 0;
  for (int axis = 0; axis < 3; ++axis) {
    longest_side = std::max(longest_side, glm::length(to_scene[axis]) * voxels.size()[axis]);
    to_scene[axis] *= stride[axis];
  }
  const glm::dmat4 to_eye = glm::dmat4(settings.projection.view) * to_scene;
  const glm::dmat3 step_to_eye = glm::dmat3(to_eye) / longest_side;
  const glm::dvec3 size = glm::dvec3(voxels.size()) / stride;
  view_ = {.to_eye = Columns3(step_to_eye),
           .normal_to_eye = Columns3(glm::transpose(glm::inverse(step_to_eye))),
           .clip_min = {glm::clamp(settings.clip.min, 0.0, 1.0) * size, 0},
           .clip_max = {glm::clamp(settings.clip.max, 0.0, 1.0) * size, 0},
           .plane = settings.plane * glm::vec4(stride, 1),
           .color = settings.color,
           .size = settings.projection.size,
           .pixel_stride = pixel_stride,
           .interpolate = settings.interpolate ? 1 : 0,
           // A surface always takes short steps, or it could lie beyond the cell that a pair of samples is
           // tested against.
           .step = pixel_stride > 1 && mode_ != MODE_SURFACE ? 1.0f : 0.5f,
           .density = settings.density,
           .shading = settings.shading,
           .level = mode_ == MODE_SURFACE && !settings.colors.has_categories
                        ? static_cast<float>(table.position_of(settings.level))
                        : table.first_visible(),
           .takes_maximum = settings.minify == Minify::maximum ? 1 : 0};
  const Scale::Kind spacing = aim_at_table(level, settings.colors, table, view_);
  const auto flag = [](bool is_set) { return is_set ? "1" : "0"; };
  switches_ = {{"SPACING", std::to_string(static_cast<int>(spacing))},
               {"CATEGORIES", flag(settings.colors.has_categories)},
               {"SHOWS_UNDER", flag(mode_ == MODE_MAXIMUM && table.shows_under())},
               {"SHOWS_NAN", flag((mode_ == MODE_BLEND || mode_ == MODE_MAXIMUM) && table.shows_nan())}};
  aim_rays(settings.projection, to_eye, view_);
  describe_depths(settings.projection, view_);
  const DepthSpan whole = depths_of(to_eye, glm::dvec3(0), size, 0);
  voxel_depth_ = (whole.farthest - whole.nearest) * 2.0f * view_.step /
                 static_cast<float>(std::max({size.x, size.y, size.z}));

  const glm::dmat4 to_window = window_matrix(settings.projection) * to_scene;
  glm::vec3 all_min = view_.clip_max;
  glm::vec3 all_max = view_.clip_min;
  for (Brick& brick : level.bricks) {
    const CastBrick place = place_of(brick);
    const glm::vec3 min = glm::max(glm::vec3(place.core_min), glm::vec3(view_.clip_min));
    const glm::vec3 max = glm::min(glm::vec3(place.core_max), glm::vec3(view_.clip_max));
    if (min.x >= max.x || min.y >= max.y || min.z >= max.z || !can_show(brick, settings)) continue;
    all_min = glm::min(all_min, min);
    all_max = glm::max(all_max, max);
    const ScreenBox pixels = screen_box(to_window, min, max, view_.size, pixel_stride);
    if (!pixels.empty())
      steps_.push_back({&brick,
                        {pixels.min / pixel_stride, (pixels.max - 1) / pixel_stride + 1},
                        depths_of(to_eye, min, max, voxel_depth_ / 8.0)});
  }
  if (all_min.x < all_max.x && !screen_box(to_window, all_min, all_max, view_.size, pixel_stride).empty()) {
    const DepthSpan all = depths_of(to_eye, all_min, all_max, voxel_depth_ / 8.0);
    depths_ = {std::max(all.nearest, view_.front), all.farthest};
  }

  // Sort by Manhattan distance from the eye. That is front to back for every ray: each brick that a ray
  // enters is farther along one axis than the one before, and no nearer along any.
  const glm::dvec3 eye =
      glm::inverse(to_eye) *
      (settings.projection.perspective ? glm::dvec4(0, 0, 0, 1) : glm::dvec4(0, 0, 1e6 * longest_side, 1));
  std::ranges::sort(steps_, {}, [&](const Step& step) {
    const CastBrick place = place_of(*step.brick);
    const glm::dvec3 gap =
        glm::max(glm::max(glm::dvec3(place.core_min) - eye, eye - glm::dvec3(place.core_max)), 0.0);
    return gap.x + gap.y + gap.z;
  });
}

CastBrick CastPass::place_of(const Brick& brick) const {
  const CastBrick place{{brick.core.min, 0},
                        {brick.core.max, 0},
                        {brick.corner - glm::ivec3(0, 0, brick.shape.first_slice), 0}};
  if (!part_) return place;
  const auto in_level = [&](glm::ivec3 voxel) {
    return glm::vec4(glm::vec3(voxel) / glm::vec3(level_->stride), 0);
  };
  const glm::vec4 shift = in_level(part_->corner);
  return {glm::max(place.core_min + shift, in_level(part_->own.min)),
          glm::min(place.core_max + shift, in_level(part_->own.max)), place.corner + shift};
}

ScreenBox CastPass::rays() const {
  ScreenBox all = steps_.front().rays;
  for (const Step& step : steps_) all = united(all, step.rays);
  return all;
}

CastPass CastPass::within(DepthSpan slab) const {
  CastPass part = *this;
  part.view_.slab = {slab.nearest, slab.farthest, (slab.farthest - slab.nearest) / float{SLAB_BINS}, 0.0f};
  std::erase_if(part.steps_, [&](const Step& step) {
    return step.depths.farthest <= slab.nearest || step.depths.nearest >= slab.farthest;
  });
  part.steps_.shrink_to_fit();
  return part;
}

void CastPass::divide_into_bands(double voxels) {
  // Bricks that share a launch also share its rays.
  if (level_->bricks_per_launch > 1 || mode_ == MODE_SLICE) return;
  std::vector<Step> bands;
  for (const Step& step : steps_) {
    const int rows = rows_for(voxels, ray_length(*step.brick, view_), step.rays);
    for (int row = step.rays.min.y; row < step.rays.max.y; row += rows) {
      Step& band = bands.emplace_back(step);
      band.rays.min.y = row;
      band.rays.max.y = std::min(row + rows, step.rays.max.y);
    }
  }
  steps_ = std::move(bands);
}

bool CastPass::can_show(const Brick& brick, const CastSettings& settings) const {
  if (mode_ == MODE_SLICE) {
    const CastBrick place = place_of(brick);
    const glm::vec3 half = glm::vec3(place.core_max - place.core_min) / 2.0f;
    const float distance = glm::dot(view_.plane, glm::vec4(glm::vec3(place.core_min) + half, 1));
    return std::abs(distance) <= glm::dot(glm::abs(glm::vec3(view_.plane)), half + 0.01f);
  }
  if (!brick.values || table_->shows_nan()) return true;
  if (brick.values->empty()) return false;
  if (mode_ == MODE_MAXIMUM) return table_->shows_under() || table_->position_of(brick.values->max) > 0;
  if (mode_ != MODE_SURFACE || settings.colors.has_categories) return table_->shows_any(*brick.values);
  constexpr double slack = 0.25;  // The device compares floats.
  const double level = table_->position_of(settings.level);
  return table_->position_of(brick.values->min) - slack < level &&
         table_->position_of(brick.values->max) + slack >= level;
}

std::size_t CastPass::batch_from(std::size_t first, Bytes room) const {
  std::size_t count = 0;
  Bytes bytes = 0;
  for (; count < level_->bricks_per_launch && first + count < size(); ++count) {
    const Brick& next = brick(first + count);
    bytes += next.streamed_bytes();
    if (!next.is_on_device() || bytes > room) break;
  }
  return std::max<std::size_t>(count, 1);
}

std::size_t CastPass::cast(const ViewContext& context, std::size_t first, Bytes room,
                           const CastTargets& targets) const {
  const std::span<const Step> batch = std::span(steps_).subspan(first, batch_from(first, room));
  ScreenBox rays = batch.front().rays;
  double length = 0;
  for (const Step& step : batch) {
    if (mode_ != MODE_SLICE) measure_cells(context, *level_, *step.brick);
    rays = united(rays, step.rays);
    length += mode_ == MODE_SLICE ? 1 : ray_length(*step.brick, view_);
  }
  std::vector<Arg> arguments = {view_,
                                glm::ivec4(rays.min, rays.max),
                                table_->entries(),
                                table_->next_visible(),
                                targets.scene_depth,
                                targets.states,
                                targets.passages,
                                targets.fragments_to_take,
                                targets.fragments_to_add_to,
                                targets.bins,
                                targets.joint,
                                static_cast<int>(batch.size()),
                                batch.front().brick->shape};
  for (std::size_t slot = 0; slot < level_->bricks_per_launch; ++slot) {
    // An image argument cannot be null, so the spare slots repeat the last brick.
    const Brick& brick = *batch[std::min(slot, batch.size() - 1)].brick;
    arguments.insert(arguments.end(), brick.data.begin(), brick.data.end());
    arguments.emplace_back(place_of(brick));
    arguments.push_back(mode_ == MODE_SLICE ? Arg(nullptr) : Arg(brick.cells));
  }
  Toolkit::Defines defines = level_->defines;
  defines.insert(defines.end(), switches_.begin(), switches_.end());
  defines.emplace_back("MODE", std::to_string(static_cast<int>(mode_)));
  defines.emplace_back("ROLE", std::to_string(static_cast<int>(targets.role)));
  defines.emplace_back("SLOTS", std::to_string(level_->bricks_per_launch));
  const Kernel kernel = context.toolkit.kernel("volumes/cast.cl", "cast_rays", defines);
  const glm::ivec2 count = rays.max - rays.min;
  // An integrated GPU could take seconds over foggy bricks that fill a large screen, so the rays go in bands.
  const int rows =
      has_gpu_watchdog() ? rows_for(most_visits_a_launch(context.device), length, rays) : count.y;
  for (int row = rays.min.y; row < rays.max.y; row += rows) {
    const int end = std::min(row + rows, rays.max.y);
    arguments[1] = glm::ivec4(rays.min.x, row, rays.max.x, end);
    kernel.launch(Range(count.x, end - row).padded_to_groups_of(8, 8), arguments);
    if (has_gpu_watchdog()) clFlush(context.device.queue());
  }
  return batch.size();
}

}  // namespace tandem::engine
