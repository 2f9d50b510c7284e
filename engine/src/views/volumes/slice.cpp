#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "views/common/color_scale.hpp"
#include "views/common/parts.hpp"
#include "views/views.hpp"
#include "views/volumes/voxel_view.hpp"

namespace tandem::engine {
namespace {

class SliceView : public VoxelView {
 public:
  explicit SliceView(Slice view) : VoxelView(view.data, "Slice"), view_(std::move(view)) {}

  std::string description() const override {
    return fmt::format("Slice {} {} {} {} {} {} {}", describe_voxels(), view_.normal.x, view_.normal.y,
                       view_.normal.z, view_.position, view_.opacity,
                       describe(ColorBy{.map = view_.map, .range = view_.range}));
  }

  void add_items(const ViewContext& context, Items& items) override {
    add_rays(context, items, view_.opacity < 1.0f ? Matter::translucent_surface : Matter::opaque_surface);
    add_color_bar(items, view_.label, bar_);
  }

 private:
  CastSettings look(const ViewContext& context) override {
    bar_ = voxels().color_bar(context, {.map = view_.map, .range = view_.range, .label = view_.label});
    CastSettings settings{.mode = MODE_SLICE,
                          .clip = view_.clip,
                          .plane = plane(),
                          .interpolate = view_.interpolate,
                          .minify = view_.minify};
    constexpr int steps = 64;
    for (int i = 0; i <= steps; ++i) {
      const float position = static_cast<float>(i) / steps;
      Color color = sample(view_.map, position);
      color.alpha *= view_.opacity;
      settings.transfer.stops.push_back({std::lerp(bar_.range.min, bar_.range.max, double{position}), color});
    }
    std::ranges::sort(settings.transfer.stops, {}, &TransferStop::value);
    return settings;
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

}  // namespace

std::shared_ptr<View> make_view(const Slice& view) {
  require_sense(std::isnormal(glm::length(view.normal)), "Slice::normal", "have a length");
  require_sense(std::isfinite(view.position) && is_finite(view.range) && is_finite(view.clip),
                "Slice::position, Slice::range and Slice::clip", "be finite");
  check_share(view.opacity, "Slice::opacity");
  return std::make_shared<SliceView>(view);
}

}  // namespace tandem::engine
