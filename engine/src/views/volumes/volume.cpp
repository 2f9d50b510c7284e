#include <tandem/engine/volume.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>

#include "scene/canvas.hpp"
#include "views/common/color_scale.hpp"
#include "views/views.hpp"
#include "views/volumes/caster.hpp"

namespace tandem::engine {
namespace {

// What Volume and Slice have in common.
class VoxelView : public View {
 public:
  std::vector<Array> arrays() const override { return {grid_values_}; }
  std::optional<Bounds> bounds(const ViewContext& /*context*/) override { return voxels_->bounds(); }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    const std::optional<glm::dvec3> at = context.memory.get<Caster>().position_at(pixel);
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

 protected:
  VoxelView(const VoxelSource& source, std::string_view view) : voxels_(voxels_of(source, view)) {
    if (const auto* grid = std::get_if<Grid>(&source)) grid_values_ = grid->values;
  }

  Voxels& voxels() const { return *voxels_; }

  // Fills in what `settings` say of the camera.
  std::optional<Layer> cast(const ViewContext& context, CastSettings settings,
                            const SharedBuffer<float>& scene_depth) const {
    settings.projection = context.scene.projection;
    settings.to_scene = context.scene.matrix_from_world(voxels_->to_world());
    const std::span<VoxelLevel> levels = voxels_->levels(context, TransferTable::range_of(settings.transfer));
    return context.memory.get<Caster>().draw(context, *voxels_, levels, settings, scene_depth);
  }

  /// Adds the text that tells how far reading or refining has come, unless neither can be under way.
  void add_progress_text(const ViewContext& context, Items& items) const {
    const bool is_drawn_whole =
        grid_values_ && (context.exact || context.device.info().kind != DeviceKind::cpu);
    if (!is_drawn_whole)
      items.annotations.push_back({[this, &context](Canvas& canvas) { show_progress(context, canvas); }});
  }

 private:
  void show_progress(const ViewContext& context, Canvas& canvas) const {
    if (const float progress = voxels_->progress(); progress < 1.0f) {
      canvas.corner_text({fmt::format("Reading the volume: {:.0f}%", std::floor(progress * 100))});
    } else if (const std::optional<float> refined = context.memory.get<Caster>().refinement()) {
      canvas.corner_text({fmt::format("Refining: {:.0f}%", std::floor(*refined * 100))});
    }
  }

  std::shared_ptr<Voxels> voxels_;
  Array grid_values_;
};

class VolumeView : public VoxelView {
 public:
  explicit VolumeView(Volume view) : VoxelView(view.data, "Volume"), view_(std::move(view)) {}

  void add_items(const ViewContext& context, Items& items) override {
    items.volumes.push_back(
        {[this, &context](const SharedBuffer<float>& depth) { return draw(context, depth); }});
    add_progress_text(context, items);
    add_color_bar(items, view_.label, bar_);
    // A Grid's histogram costs a wait for the device in every frame, so its editor starts closed.
    items.transfers.push_back({.memory = &context.memory,
                               .histogram = [this, &context] { return voxels().histogram(context); },
                               .starts_open = std::holds_alternative<Scan>(view_.data)});
  }

 private:
  std::optional<Layer> draw(const ViewContext& context, const SharedBuffer<float>& scene_depth) {
    voxels().update(context);
    const bool is_mapped = view_.transfer.stops.empty();
    bar_ = voxels().color_bar(
        context,
        {.map = view_.map, .range = is_mapped ? view_.range : view_.transfer.range(), .label = view_.label});
    const TransferFunction& transfer = context.memory.get<EditedTransfer>().resolve(
        is_mapped ? mapped_over(bar_.range) : view_.transfer, choice(), context.transfer_edits);
    bar_.range = transfer.range();
    constexpr int steps = 32;
    for (int i = 0; i <= steps; ++i)
      bar_.colors.push_back(
          transfer.at(std::lerp(bar_.range.min, bar_.range.max, static_cast<double>(i) / steps)));
    return cast(context,
                {.mode = static_cast<CastMode>(view_.mode),
                 .transfer = transfer,
                 .clip = view_.clip,
                 .density = view_.density,
                 .shading = std::clamp(view_.shading, 0.0f, 1.0f),
                 .level = view_.level.value_or(std::midpoint(bar_.range.min, bar_.range.max))},
                scene_depth);
  }

  TransferFunction mapped_over(ValueRange range) const {
    return TransferFunction::from_colormap(view_.map, range, view_.opacity);
  }

  // The key under which the user's edit is saved. A range that follows the data changes from run to run, so
  // the data's name takes its place in the key.
  std::string choice() const {
    if (!view_.transfer.stops.empty()) return view_.transfer.to_string();
    if (view_.range) return mapped_over(*view_.range).to_string();
    std::string text = mapped_over({}).to_string() + " over ";
    // The settings file must be UTF-8, and a name need not be.
    for (const unsigned char byte : voxels().name())
      text += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
    return text;
  }

  Volume view_;
  ColorBar bar_;
};

class SliceView : public VoxelView {
 public:
  explicit SliceView(Slice view) : VoxelView(view.data, "Slice"), view_(std::move(view)) {}

  void add_items(const ViewContext& context, Items& items) override {
    items.kernel_drawn.push_back({[this, &context] { return draw(context); }});
    add_progress_text(context, items);
    add_color_bar(items, view_.label, bar_);
  }

 private:
  std::optional<Layer> draw(const ViewContext& context) {
    voxels().update(context);
    bar_ = voxels().color_bar(context, {.map = view_.map, .range = view_.range, .label = view_.label});
    CastSettings settings{.mode = MODE_SLICE,
                          .clip = view_.clip,
                          .plane = plane(),
                          .interpolate = view_.interpolate,
                          .minify = view_.minify};
    constexpr int steps = 64;
    for (int i = 0; i <= steps; ++i) {
      const float position = static_cast<float>(i) / steps;
      settings.transfer.stops.push_back(
          {std::lerp(bar_.range.min, bar_.range.max, double{position}), sample(view_.map, position)});
    }
    std::ranges::sort(settings.transfer.stops, {}, &TransferStop::value);
    return cast(context, std::move(settings), {});
  }

  glm::vec4 plane() const {
    const glm::vec3 normal = glm::normalize(view_.normal);
    const glm::vec3 middle = glm::vec3(voxels().size()) / 2.0f;
    const float reach = glm::dot(glm::abs(normal), middle - 0.5f);
    return {normal, -glm::dot(normal, middle) - reach * (2.0f * view_.position - 1.0f)};
  }

  Slice view_;
  ColorBar bar_;
};

void require_sense(bool holds, std::string_view field, std::string_view rule) {
  if (!holds)
    throw Error(ErrorCode::invalid_argument, std::string(field), fmt::format("{} must {}.", field, rule));
}

bool is_finite(const std::optional<ValueRange>& range) {
  return !range || std::isfinite(range->max - range->min);
}

bool is_finite(const Bounds& box) { return std::isfinite(glm::length(box.max - box.min)); }

}  // namespace

std::shared_ptr<View> make_view(const Volume& view) {
  const std::vector<TransferStop>& stops = view.transfer.stops;
  require_sense(view.density >= 0.0f && std::isfinite(view.density), "Volume::density", "be zero or more");
  require_sense(std::isfinite(view.shading + view.level.value_or(0)), "Volume::shading and Volume::level",
                "be finite");
  require_sense(is_finite(view.range) && is_finite(view.clip), "Volume::range and Volume::clip", "be finite");
  require_sense(std::ranges::all_of(
                    view.opacity, [](glm::vec2 point) { return std::isfinite(point.x) && point.y >= 0.0f; }),
                "Volume::opacity", "have finite positions, and opacities of zero or more");
  require_sense(std::ranges::all_of(stops,
                                    [](const TransferStop& stop) {
                                      return std::isfinite(stop.value) && stop.color.alpha >= 0.0f;
                                    }) &&
                    std::ranges::is_sorted(stops, {}, &TransferStop::value) &&
                    (stops.empty() || is_finite(view.transfer.range())),
                "Volume::transfer", "have finite values in rising order, and opacities of zero or more");
  return std::make_shared<VolumeView>(view);
}

std::shared_ptr<View> make_view(const Slice& view) {
  require_sense(std::isnormal(glm::length(view.normal)), "Slice::normal", "have a length");
  require_sense(std::isfinite(view.position) && is_finite(view.range) && is_finite(view.clip),
                "Slice::position, Slice::range and Slice::clip", "be finite");
  return std::make_shared<SliceView>(view);
}

}  // namespace tandem::engine
