#include "views/volumes/voxel_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "views/common/color_scale.hpp"

namespace tandem::engine {
namespace {

/// The callback of a viewport's VolumeDraw. The first of its views keeps the picture of them all.
struct JointCast {
  struct Member {
    VoxelView* view = nullptr;
    const ViewContext* context = nullptr;
  };

  std::optional<Layer> operator()(const RasterizedScene& scene) const {
    std::vector<CastSubject> subjects;
    subjects.reserve(members.size());
    for (const Member& member : members) subjects.push_back(member.view->subject(*member.context));
    const ViewContext& first = *members.front().context;
    return first.memory.get<Caster>().draw(first, std::move(subjects), scene);
  }

  std::vector<Member> members;
};

}  // namespace

VoxelView::VoxelView(const VoxelSource& source, std::string_view view) : voxels_(voxels_of(source, view)) {
  if (const auto* grid = std::get_if<Grid>(&source)) grid_values_ = grid->values;
}

std::string VoxelView::describe_voxels() const {
  const glm::dvec4 corner = voxels_->to_world()[3];
  return fmt::format("{} {} {} {}", voxels_->name(), corner.x, corner.y, corner.z);
}

CastSubject VoxelView::subject(const ViewContext& context) {
  voxels_->update(context);
  CastSettings settings = look(context);
  settings.projection = context.scene.projection;
  settings.to_scene = context.scene.matrix_from_world(voxels_->to_world());
  settings.is_translucent_surface = matter_ == Matter::translucent_surface;
  std::span<VoxelLevel> levels = voxels_->levels(context, settings.colors.range(), settings.colors.scale);
  // The coarser levels hold averages, which would be other categories.
  if (settings.colors.has_categories && !levels.empty()) levels = levels.first(1);
  return {&context, voxels_.get(), levels, std::move(settings)};
}

Surveyor VoxelView::surveyor(const ViewContext& context, Scale scale) const {
  return [this, &context, scale](bool needs_span) {
    // A group may survey the voxels before this frame has picked up the last of them.
    if (voxels_->progress() < 1.0f) context.unrefined = true;
    return voxels_->survey(context, scale, needs_span);
  };
}

void VoxelView::add_scale(const ViewContext& context, Items& items, const ColorBy& mapped,
                          const ColorBar& bar) const {
  add_color_scale(context, items, mapped, surveyor(context, mapped.scale), bar);
}

ColorBar VoxelView::find_scale(const ViewContext& context, const ColorBy& mapped) const {
  return color_scale(context, mapped, surveyor(context, mapped.scale));
}

void VoxelView::add_rays(const ViewContext& context, Items& items, Matter matter) {
  matter_ = matter;
  if (matter == Matter::opaque_surface) {
    const auto draw = [this, &context] {
      return context.memory.get<Caster>().draw(context, {subject(context)}, {});
    };
    items.kernel_drawn.push_back({.draw = draw, .has_edges = true});
  } else {
    if (items.volumes) {
      context.memory.get<Caster>() = {};
    } else {
      items.volumes = {JointCast()};
    }
    items.volumes->draw.target<JointCast>()->members.push_back({this, &context});
    ++items.volumes->views;
    items.volumes->has_edges = items.volumes->has_edges || matter == Matter::translucent_surface;
  }

  // The text tells how far reading or refining has come, unless neither can be under way.
  const bool is_drawn_whole =
      grid_values_ && (context.exact || context.device.info().kind != DeviceKind::cpu);
  if (!is_drawn_whole)
    items.annotations.push_back({[this, &context](Canvas& canvas) { show_progress(context, canvas); }});
}

void VoxelView::show_progress(const ViewContext& context, Canvas& canvas) const {
  const Caster& caster = context.memory.get<Caster>();
  const float progress = voxels_->progress();
  if (progress >= 1.0f && !caster.refinement()) return;
  const std::string task =
      progress < 1.0f ? "Reading the volume: " : fmt::format("Refining the {}: ", caster.subject_name());
  // Several slices of one volume share a line.
  const auto tells_task = [&](const LegendEntry& line) { return line.text.starts_with(task); };
  if (std::ranges::any_of(canvas.late().corner_text, tells_task)) return;
  canvas.corner_text({fmt::format("{}{:.0f}%", task,
                                  std::floor(100 * (progress < 1.0f ? progress : *caster.refinement())))});
}

std::optional<Pick> VoxelView::pick(const ViewContext& context, glm::vec2 pixel) {
  const std::optional<glm::dvec3> at = context.memory.get<Rays>().position_at(pixel);
  if (!at) return std::nullopt;
  Pick pick{.position = voxels_->to_world() * glm::dvec4(*at, 1)};
  // On the face between a voxel and a missing one, the picture shows the one that is there. So try both
  // sides.
  for (const double nudge : {0.0, -0.01, 0.01}) {
    const glm::ivec3 voxel = glm::clamp(*at + nudge, glm::dvec3(0), glm::dvec3(voxels_->size() - 1));
    pick.index = voxels_->index_of(voxel);
    pick.value = voxels_->value_at(context, voxel);
    if (!std::isnan(pick.value.value_or(0))) return pick;
  }
  pick.value.reset();
  return pick;
}

void require_sense(bool holds, std::string_view field, std::string_view rule) {
  if (!holds)
    throw Error(ErrorCode::invalid_argument, std::string(field), fmt::format("{} must {}.", field, rule));
}

bool is_finite(const std::optional<ValueRange>& range) {
  return !range || std::isfinite(range->max - range->min);
}

bool is_finite(const Bounds& box) { return std::isfinite(glm::length(box.max - box.min)); }

}  // namespace tandem::engine
