#pragma once

#include <bitset>
#include <map>
#include <memory>

#include "cloud/cloud_cut.hpp"
#include "cloud/cloud_export.hpp"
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
  Bounds bounds() const override { return cutter_.bounds(); }
  float progress() const override { return cloud_.progress(); }
  Camera first_camera() const override;
  UpAxis up() const override;
  void draw(Stage& stage) override;
  void handle_input(Stage& stage) override;
  void draw_panel() override;
  std::optional<Reading> read(const Pick& pick) const override;
  void save(TextValues& state) const override;
  void reset() override;

  /// The points that are left.
  PointFilter filter() const;

 private:
  /// What is chosen, or else what suits the file if it lacks that. It is never `automatic`.
  CloudColor coloring() const;
  /// The class that a line of the legend names, if this cloud shows it there.
  std::optional<std::size_t> class_in_legend(const std::string& line) const;
  void draw_range_rows();
  void draw_class_rows();

  std::shared_ptr<const PointSource> source_;
  PointCloud cloud_;
  CloudParameters shown_;
  /// The ranges that the user has set, for heights and for intensities.
  std::map<CloudColor, ValueRange> ranges_;
  std::bitset<256> hidden_classes_;
  CloudCutter cutter_;
  CloudExporter exporter_;
};

}  // namespace tandem::viewer
