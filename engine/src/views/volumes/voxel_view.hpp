#pragma once

#include <string_view>

#include "views/volumes/caster.hpp"

namespace tandem::engine {

/// What Volume and Slice have in common.
class VoxelView : public View {
 public:
  std::vector<Array> arrays() const override { return {grid_values_}; }
  std::vector<std::string> notes() const override { return voxels_->notes(); }
  std::optional<Bounds> bounds(const ViewContext& /*context*/) override { return voxels_->bounds(); }
  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override;

  /// Readies the voxels for this frame's picture.
  CastSubject subject(const ViewContext& context);

 protected:
  /// What the view's rays show.
  enum class Matter { opaque_surface, translucent_surface, fog };

  VoxelView(const VoxelSource& source, std::string_view view);

  Voxels& voxels() const { return *voxels_; }
  /// A text that tells voxels apart, for View::description.
  std::string describe_voxels() const;
  /// Says how the voxels look in this frame. It leaves out the camera.
  virtual CastSettings look(const ViewContext& context) = 0;
  /// An opaque surface is a layer of its own. Anything else joins the viewport's one VolumeDraw.
  void add_rays(const ViewContext& context, Items& items, Matter matter);
  /// `add_color_scale` and `color_scale` for the voxels.
  void add_scale(const ViewContext& context, Items& items, const ColorBy& mapped, const ColorBar& bar) const;
  ColorBar find_scale(const ViewContext& context, const ColorBy& mapped) const;

 private:
  Surveyor surveyor(const ViewContext& context, Scale scale) const;
  void show_progress(const ViewContext& context, Canvas& canvas) const;

  std::shared_ptr<Voxels> voxels_;
  Array grid_values_;
  Matter matter_ = Matter::fog;
};

/// Throws `invalid_argument`, saying that `field` must do what `rule` says, unless that `holds`.
void require_sense(bool holds, std::string_view field, std::string_view rule);
bool is_finite(const std::optional<ValueRange>& range);
bool is_finite(const Bounds& box);

}  // namespace tandem::engine
