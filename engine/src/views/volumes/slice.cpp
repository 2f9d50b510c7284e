#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "views/common/parts.hpp"
#include "views/views.hpp"
#include "views/volumes/voxel_view.hpp"

namespace tandem::engine {
namespace {

ColorBy slice_mapping(const Slice& view) {
  return {{}, view.map, view.range, view.label, view.opacity, view.scale, view.categories, view.group};
}

class SliceView : public VoxelView {
 public:
  explicit SliceView(Slice view)
      : VoxelView(view.data, "Slice"), view_(std::move(view)), mapped_(slice_mapping(view_)) {}

  std::string description() const override {
    const glm::vec4 at = plane();
    return fmt::format("Slice {} {} {} {} {} {} {}", describe_voxels(), at.x, at.y, at.z, at.w, view_.opacity,
                       describe(mapped_));
  }

  void add_items(const ViewContext& context, Items& items) override {
    add_rays(context, items,
             view_.additive || has_translucent_color(mapped_) ? Matter::translucent_surface
                                                              : Matter::opaque_surface);
    add_scale(context, items, mapped_, bar_);
  }

 private:
  CastSettings look(const ViewContext& context) override {
    bar_ = find_scale(context, mapped_);
    return {.mode = MODE_SLICE,
            .colors = colors(),
            .clip = view_.clip,
            .plane = plane(),
            .interpolate = view_.interpolate,
            .minify = view_.minify,
            .is_additive = view_.additive};
  }

  VoxelColors colors() const {
    VoxelColors colors = view_.categories.empty()
                             ? VoxelColors::of_map(mapped_, bar_.range, std::array{glm::vec2(0, 1)})
                             : VoxelColors::of_categories(mapped_);
    for (TransferStop& stop : colors.transfer.stops) stop.color.alpha *= view_.opacity;
    if (colors.under) colors.under->alpha *= view_.opacity;
    if (colors.over) colors.over->alpha *= view_.opacity;
    colors.nan.alpha *= view_.opacity;
    return colors;
  }

  glm::vec4 plane() const {
    if (view_.plane) {
      const glm::dmat4 to_world = voxels().to_world();
      const glm::dvec3 unit = glm::normalize(view_.plane->normal);
      const glm::dvec3 across = unit * glm::dmat3(to_world);
      return glm::dvec4(across, glm::dot(unit, glm::dvec3(to_world[3]) - view_.plane->point)) /
             glm::length(across);
    }
    const glm::vec3 normal = glm::normalize(view_.normal);
    const glm::vec3 middle = glm::vec3(voxels().size()) / 2.0f;
    const float reach = glm::dot(glm::abs(normal), middle - 0.5f);
    return {normal, -glm::dot(normal, middle) - reach * (2.0f * view_.position - 1.0f)};
  }

  Slice view_;
  ColorBy mapped_;
  ColorBar bar_;
};

}  // namespace

std::shared_ptr<View> make_view(const Slice& view) {
  require_sense(std::isnormal(glm::length(view.normal)), "Slice::normal", "have a length");
  require_sense(std::isfinite(view.position) && is_finite(view.range) && is_finite(view.clip),
                "Slice::position, Slice::range and Slice::clip", "be finite");
  require_sense(!view.plane || (std::isnormal(glm::length(view.plane->normal)) &&
                                std::isfinite(glm::length(view.plane->point))),
                "Slice::plane", "have a finite point, and a normal with a length");
  check_share(view.opacity, "Slice::opacity");
  check_mapping(slice_mapping(view), "Slice");
  return std::make_shared<SliceView>(view);
}

}  // namespace tandem::engine
