#pragma once

#include <list>

#include <tandem/io/detail/volume_pyramid.hpp>

#include "views/volumes/voxels.hpp"

namespace tandem::engine {

/// What a Scan's handles share: the pyramid, and a managed buffer for each of its bricks.
class ScanStore : public Voxels, public std::enable_shared_from_this<ScanStore> {
 public:
  ScanStore(std::shared_ptr<const VolumeSource> source, VolumeSelection selection, PyramidOptions options);

  const VolumePyramid& pyramid() const { return *pyramid_; }
  /// From the header's space to the world.
  glm::dvec3 place(glm::dvec3 position) const { return (position - origin_) / unit_; }
  /// Says that `next`, whose pyramid is built, will be drawn in this one's place. Views of this then prefetch
  /// it.
  void set_next(ScanStore& next) { next_ = next.weak_from_this(); }

  const std::string& name() const override { return pyramid_->info().name; }
  std::string short_name() const override;
  std::vector<std::string> notes() const override;
  glm::ivec3 size() const override { return pyramid_->info().size; }
  glm::dmat4 to_world() const override;
  void update(const ViewContext& context) override;
  std::span<VoxelLevel> levels(const ViewContext& context, ValueRange shown, Scale scale) override;
  float progress() const override;
  std::optional<std::uint64_t> version() const override { return version_; }
  ValueSurvey survey(const ViewContext& context, Scale scale, bool needs_span) override;
  std::shared_ptr<const Histogram> histogram(const ViewContext& context) const override;
  std::optional<double> value_at(const ViewContext& context, glm::ivec3 voxel) const override;

 private:
  struct CodedLevels {
    TexelCoding coding;
    std::vector<VoxelLevel> levels;
  };
  std::span<VoxelLevel> own_levels(const ViewContext& context, ValueRange shown, Scale scale);
  void prefetch(const ViewContext& context, ValueRange shown, Scale scale);
  using Reader = std::function<void(const VoxelBox&, std::span<std::byte>)>;
  VoxelLevel make_level(Toolkit& toolkit, const std::string& name, glm::ivec3 level_size, glm::ivec3 stride,
                        const TexelCoding& coding, const Reader& read) const;
  VoxelLevel preview_level(Toolkit& toolkit, const TexelCoding& coding) const;
  std::vector<VoxelLevel> pyramid_levels(Toolkit& toolkit, const TexelCoding& coding) const;

  std::shared_ptr<const VolumePyramid> pyramid_;
  std::weak_ptr<ScanStore> next_;
  glm::dvec3 origin_{};
  double unit_ = 1;
  std::shared_ptr<const VolumePreview> preview_;
  /// The bricks in each coding, most recently used first. Views whose ranges are too different for one coding
  /// each get their own.
  std::list<CodedLevels> coded_;
  /// The extent of all the values. Until the pyramid is complete, it is that of the preview.
  ValueBounds extent_;
  /// The bulk of the preview on the last scale that was not linear.
  std::optional<std::pair<Scale, std::optional<ValueRange>>> spaced_bulk_;
  bool is_complete_ = false;
  std::uint64_t version_ = 0;
};

}  // namespace tandem::engine
