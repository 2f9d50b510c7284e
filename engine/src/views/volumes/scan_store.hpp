#pragma once

#include "views/volumes/voxels.hpp"

namespace tandem::engine {

/// What a Scan's handles share: the pyramid, and a managed buffer for each of its bricks.
class ScanStore : public Voxels, public std::enable_shared_from_this<ScanStore> {
 public:
  ScanStore(VolumeFile file, PyramidOptions options);

  const VolumePyramid& pyramid() const { return *pyramid_; }
  /// From the header's space to the world.
  glm::dvec3 place(glm::dvec3 position) const { return (position - origin_) / unit_; }

  const std::string& name() const override { return pyramid_->info().name; }
  glm::ivec3 size() const override { return pyramid_->info().size; }
  glm::dmat4 to_world() const override;
  std::span<VoxelLevel> levels(const ViewContext& context) override;
  float progress() const override;
  std::optional<std::uint64_t> version() const override { return version_; }
  ValueRange automatic_range(const ViewContext& context, Colormap map) const override;
  std::shared_ptr<const Histogram> histogram(const ViewContext& context) const override;
  std::optional<float> value_at(const ViewContext& context, glm::ivec3 voxel) const override;

 private:
  using Reader = std::function<void(const VoxelBox&, std::span<std::byte>)>;
  VoxelLevel make_level(Device& device, const std::string& name, glm::ivec3 level_size, glm::ivec3 stride,
                        const Reader& read) const;
  void show_preview(Device& device);
  void show_pyramid(Device& device);

  std::shared_ptr<const VolumePyramid> pyramid_;
  glm::dvec3 origin_{};
  double unit_ = 1;
  std::shared_ptr<const VolumePreview> preview_;
  std::vector<VoxelLevel> levels_;
  bool is_complete_ = false;
  std::uint64_t version_ = 0;
};

}  // namespace tandem::engine
