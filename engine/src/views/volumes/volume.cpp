#include <tandem/engine/volume.hpp>

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>

#include "views/canvas.hpp"
#include "views/volumes/caster.hpp"
#include "views/volumes/transfer_editor.hpp"

namespace tandem {
namespace engine {
namespace {

// What Volume and Slice have in common.
class VoxelDrawing : public Drawing {
 public:
  std::optional<Bounds> bounds(const ViewContext& /*context*/) override { return voxels_->bounds(); }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    const std::optional<glm::dvec3> at = context.memory.get<Caster>().position_at(pixel);
    if (!at) return std::nullopt;
    Pick pick{.position = voxels_->to_world() * glm::dvec4(*at, 1)};
    // On the face between two voxels, the picture shows the one that is not missing.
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
  VoxelDrawing(const VoxelSource& source, std::string_view view) : voxels_(voxels_of(source, view)) {}

  Voxels& voxels() const { return *voxels_; }

  // Fills in what `settings` say of the camera.
  std::optional<Layer> cast(const ViewContext& context, CastSettings settings,
                            const SharedBuffer<float>& scene_depth) const {
    settings.projection = context.scene.projection;
    settings.to_scene = voxels_->to_world();
    settings.to_scene[3] -= glm::dvec4(context.scene.origin, 0);
    for (int column = 0; column < 4; ++column)
      settings.to_scene[column] /= glm::dvec4(glm::dvec3(context.scene.unit), 1);
    const std::span<VoxelLevel> levels = voxels_->levels(context, TransferTable::range_of(settings.transfer));
    return context.memory.get<Caster>().draw(context, *voxels_, levels, settings, scene_depth);
  }

  void note_progress(const ViewContext& context, Canvas& canvas) const {
    if (const float progress = voxels_->progress(); progress < 1.0f) {
      canvas.corner_text({fmt::format("Reading the volume: {:.0f}%", std::floor(progress * 100))});
    } else if (const std::optional<float> refined = context.memory.get<Caster>().refinement()) {
      canvas.corner_text({fmt::format("Refining: {:.0f}%", std::floor(*refined * 100))});
    }
  }

 private:
  std::shared_ptr<Voxels> voxels_;
};

class VolumeDrawing : public VoxelDrawing {
 public:
  explicit VolumeDrawing(Volume view) : VoxelDrawing(view.data, "Volume"), view_(std::move(view)) {}

  Pass pass() const override { return Pass::over_scene; }

  std::optional<Layer> compute_over_scene(const ViewContext& context,
                                          const SharedBuffer<float>& scene_depth) override {
    voxels().update(context);
    const bool is_mapped = view_.transfer.stops.empty();
    bar_ = voxels().color_bar(
        context,
        {.map = view_.map, .range = is_mapped ? view_.range : view_.transfer.range(), .label = view_.label});
    const TransferFunction& transfer = context.memory.get<TransferEditor>().resolve(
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

  void annotate(const ViewContext& context, Canvas& canvas) override {
    note_progress(context, canvas);
    canvas.color_bar(bar_);
  }

  void controls(const ViewContext& context) override {
    // A grid's histogram costs a wait for the device in every frame, so its editor starts closed.
    const bool is_scan = std::holds_alternative<Scan>(view_.data);
    if (!ImGui::CollapsingHeader("Transfer function", is_scan ? ImGuiTreeNodeFlags_DefaultOpen : 0)) return;
    context.memory.get<TransferEditor>().show(*voxels().histogram(context), context.scale,
                                              context.transfer_edits);
  }

 private:
  TransferFunction mapped_over(ValueRange range) const {
    return TransferFunction::from_colormap(view_.map, range, view_.opacity);
  }

  // A range that follows the data is no choice of the program's, so there the data's name stands for it.
  std::string choice() const {
    if (!view_.transfer.stops.empty()) return view_.transfer.to_string();
    if (view_.range) return mapped_over(*view_.range).to_string();
    std::string text = mapped_over({}).to_string() + " over ";
    // A name need not be UTF-8, as the settings must.
    for (const unsigned char byte : voxels().name())
      text += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
    return text;
  }

  Volume view_;
  ColorBar bar_;
};

class SliceDrawing : public VoxelDrawing {
 public:
  explicit SliceDrawing(Slice view) : VoxelDrawing(view.data, "Slice"), view_(std::move(view)) {}

  std::optional<Layer> compute(const ViewContext& context) override {
    voxels().update(context);
    bar_ = voxels().color_bar(context, {.map = view_.map, .range = view_.range, .label = view_.label});
    CastSettings settings{.mode = CastMode::slice,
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

  void annotate(const ViewContext& context, Canvas& canvas) override {
    note_progress(context, canvas);
    canvas.color_bar(bar_);
  }

 private:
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
}  // namespace engine

std::shared_ptr<engine::Drawing> make_drawing(const Volume& view) {
  using engine::require_sense;
  const std::vector<TransferStop>& stops = view.transfer.stops;
  require_sense(view.density >= 0.0f && std::isfinite(view.density), "Volume::density", "be zero or more");
  require_sense(std::isfinite(view.shading + view.level.value_or(0)), "Volume::shading and Volume::level",
                "be finite");
  require_sense(engine::is_finite(view.range) && engine::is_finite(view.clip),
                "Volume::range and Volume::clip", "be finite");
  require_sense(std::ranges::all_of(
                    view.opacity, [](glm::vec2 point) { return std::isfinite(point.x) && point.y >= 0.0f; }),
                "Volume::opacity", "have finite positions, and opacities of zero or more");
  require_sense(std::ranges::all_of(stops,
                                    [](const TransferStop& stop) {
                                      return std::isfinite(stop.value) && stop.color.alpha >= 0.0f;
                                    }) &&
                    std::ranges::is_sorted(stops, {}, &TransferStop::value) &&
                    (stops.empty() || engine::is_finite(view.transfer.range())),
                "Volume::transfer", "have finite values in rising order, and opacities of zero or more");
  return std::make_shared<engine::VolumeDrawing>(view);
}

std::shared_ptr<engine::Drawing> make_drawing(const Slice& view) {
  using engine::require_sense;
  require_sense(std::isnormal(glm::length(view.normal)), "Slice::normal", "have a length");
  require_sense(std::isfinite(view.position) && engine::is_finite(view.range) && engine::is_finite(view.clip),
                "Slice::position, Slice::range and Slice::clip", "be finite");
  return std::make_shared<engine::SliceDrawing>(view);
}

}  // namespace tandem
