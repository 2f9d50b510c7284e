#include <tandem/engine/volume.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numeric>

#include "scene/canvas.hpp"
#include "views/common/parts.hpp"
#include "views/views.hpp"
#include "views/volumes/voxel_view.hpp"

namespace tandem::engine {
namespace {

ColorBy volume_mapping(const Volume& view) {
  const std::optional<ValueRange> range = view.transfer.stops.empty() ? view.range : view.transfer.range();
  return {{}, view.map, range, view.label, 1.0f, view.scale, view.categories, view.group};
}

class VolumeView : public VoxelView {
 public:
  explicit VolumeView(Volume view)
      : VoxelView(view.data, "Volume"), view_(std::move(view)), mapped_(volume_mapping(view_)) {}

  std::string description() const override {
    return fmt::format("Volume {} {} {} {:08x} {} {} {}", describe_voxels(), static_cast<int>(view_.mode),
                       view_.level.value_or(0), surface_color().packed(), view_.density, choice(),
                       describe(mapped_));
  }

  void add_items(const ViewContext& context, Items& items) override {
    add_rays(context, items,
             view_.mode != VolumeMode::surface ? Matter::fog
             : is_translucent()                ? Matter::translucent_surface
                                               : Matter::opaque_surface);
    if (view_.mode == VolumeMode::maximum) items.volumes.value().has_maximum = true;
    add_scale(context, items, mapped_, bar_);
    if (!view_.categories.empty()) return;
    context.memory.get<Scale>() = view_.scale;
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

  bool is_translucent() const {
    return surface_color().alpha < 1.0f || (!view_.categories.empty() && has_translucent_color(mapped_));
  }

  CastSettings look(const ViewContext& context) override {
    bar_ = find_scale(context, mapped_);
    VoxelColors colors =
        view_.categories.empty() ? value_colors(context) : VoxelColors::of_categories(mapped_);
    if (view_.mode == VolumeMode::maximum) colors.opacity = view_.surface_opacity;
    const ValueRange places = colors.transfer.range();
    glm::vec4 color = glm::max(surface_color().linear(), 0.0f);
    if (!view_.color) color.r = -1.0f;
    return {.mode = static_cast<CastMode>(view_.mode),
            .colors = colors,
            .clip = view_.clip,
            .density = view_.density,
            .shading = std::clamp(view_.shading, 0.0f, 1.0f),
            .level = view_.level.value_or(colors.scale.inverse(std::midpoint(places.min, places.max))),
            .color = color,
            .is_additive = view_.additive && view_.mode == VolumeMode::maximum};
  }

  // If those are not the map's own, it also puts them in the bar.
  VoxelColors value_colors(const ViewContext& context) {
    const bool is_mapped = view_.transfer.stops.empty();
    auto& edited = context.memory.get<EditedTransfer>();
    const TransferFunction& transfer = edited.resolve(is_mapped ? mapped_over(bar_.range) : view_.transfer,
                                                      choice(), context.transfer_edits);
    // An edit may have left nothing that a log scale can show.
    const bool shows_map = (is_mapped && !edited.is_edited()) ||
                           (view_.scale.kind == Scale::Kind::log && transfer.range().max <= 0);
    VoxelColors colors = shows_map ? VoxelColors::of_map(mapped_, bar_.range, view_.opacity)
                                   : VoxelColors::of_transfer(mapped_, transfer);
    colors.fades = view_.mode == VolumeMode::maximum;
    if (shows_map) return colors;

    const ValueRange places = colors.transfer.range();
    bar_.range = {colors.scale.inverse(places.min), colors.scale.inverse(places.max)};
    constexpr int steps = 64;
    for (int i = 0; i <= steps; ++i)
      bar_.colors.push_back(
          colors.transfer.at(std::lerp(places.min, places.max, static_cast<double>(i) / steps)));
    return colors;
  }

  // The map as the few stops that the editor offers.
  TransferFunction mapped_over(ValueRange range) const {
    const Scale& scale = view_.scale;
    TransferFunction transfer = TransferFunction::from_colormap(
        view_.map, {scale.forward(range.min), scale.forward(range.max)}, view_.opacity);
    for (TransferStop& stop : transfer.stops) stop.value = scale.inverse(stop.value);
    return transfer;
  }

  // The key under which the user's edit is saved. A range that follows the data changes from run to run, so
  // the data's name takes its place in the key.
  std::string choice() const {
    if (!view_.transfer.stops.empty()) return view_.transfer.to_string();
    if (view_.range) return mapped_over(*view_.range).to_string();
    std::string text = TransferFunction::from_colormap(view_.map, {}, view_.opacity).to_string() + " over ";
    // The settings file must be UTF-8, and a name need not be.
    for (const unsigned char byte : voxels().name())
      text += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
    return text;
  }

  Volume view_;
  ColorBy mapped_;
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
  require_sense(stops.empty() || view.categories.empty(), "Volume::transfer",
                "be left out if there are categories");
  require_sense(view.scale.kind != Scale::Kind::log || view.level.value_or(1) > 0, "Volume::level",
                "be positive on a log scale");
  check_mapping(volume_mapping(view), "Volume");
  return std::make_shared<VolumeView>(view);
}

}  // namespace tandem::engine
