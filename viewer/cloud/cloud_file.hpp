#pragma once

#include <memory>

#include "scene_file.hpp"

namespace tandem::viewer {

struct CloudParameters {
  explicit CloudParameters(ParameterGroup& group);

  Parameter<int> color;
  Parameter<int> map;
  Parameter<float> point_size;
  Parameter<float> eye_dome;
  Parameter<int> up;
};

/// A point cloud in the scene.
class CloudFile final : public SceneFile {
 public:
  CloudFile(const FileContext& context, std::shared_ptr<const PointSource> source, const PointCloud& cloud);

  FileFacts facts() const override;
  Bounds bounds() const override;
  float progress() const override { return cloud_.progress(); }
  Camera first_camera() const override;
  UpAxis up() const override;
  void draw(Stage& stage) override;
  std::optional<Reading> read(const Pick& pick) const override;

 private:
  std::shared_ptr<const PointSource> source_;
  PointCloud cloud_;
  CloudParameters shown_;
};

}  // namespace tandem::viewer
