#include <tandem/engine/volume.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numeric>

#include "scene/canvas.hpp"
#include "views/common/color_scale.hpp"
#include "views/views.hpp"
#include "views/volumes/voxel_view.hpp"

namespace tandem::engine {
namespace {

class VolumeView : public VoxelView {
 public:
  explicit VolumeView(Volume view) : VoxelView(view.data, "Volume"), view_(std::move(view)) {}

  std::string description() const override {
    return fmt::format("Volume {} {} {} {:08x} {} {}", describe_voxels(), static_cast<int>(view_.mode),
                       view_.level.value_or(0), surface_color().packed(), view_.density, choice());
  }

  void add_items(const ViewContext& context, Items& items) override {
    add_rays(context, items,
             view_.mode != VolumeMode::surface ? Matter::fog
             : surface_color().alpha < 1.0f    ? Matter::translucent_surface
                                               : Matter::opaque_surface);
    add_color_bar(items, view_.label, bar_);
    // A Grid's histogram costs a wait for the device in every frame, so its editor starts closed.
    items.transfers.push_back({.memory = &context.memory,
                               .histogram = [this, &context] { return voxels().histogram(context); },
                               .starts_open = std::holds_alternative<Scan>(view_.data)});
  }

 private:
  Color surface_color() const {
    Color color = view_.color.value_or(Color());
    color.alpha = std::clamp(color.alpha, 0.0f, 1.0f) * view_.surface_opacity;
    return color;
  }

  CastSettings look(const ViewContext& context) override {
    const bool is_mapped = view_.transfer.stops.empty();
    bar_ = voxels().color_bar(
        context,
        {.map = view_.map, .range = is_mapped ? view_.range : view_.transfer.range(), .label = view_.label});
    const TransferFunction& transfer = context.memory.get<EditedTransfer>().resolve(
        is_mapped ? mapped_over(bar_.range) : view_.transfer, choice(), context.transfer_edits);
    bar_.range = transfer.range();
    constexpr int steps = 255;
    for (int i = 0; i <= steps; ++i)
      bar_.colors.push_back(
          transfer.at(std::lerp(bar_.range.min, bar_.range.max, static_cast<double>(i) / steps)));
    glm::vec4 color = glm::max(surface_color().linear(), 0.0f);
    if (!view_.color) color.r = -1.0f;
    return {.mode = static_cast<CastMode>(view_.mode),
            .transfer = transfer,
            .clip = view_.clip,
            .density = view_.density,
            .shading = std::clamp(view_.shading, 0.0f, 1.0f),
            .level = view_.level.value_or(std::midpoint(bar_.range.min, bar_.range.max)),
            .color = color};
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
  check_share(view.surface_opacity, "Volume::surface_opacity");
  return std::make_shared<VolumeView>(view);
}

}  // namespace tandem::engine
