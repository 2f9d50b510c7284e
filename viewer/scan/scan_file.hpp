#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene_file.hpp"

namespace tandem::viewer {

/// What has been read of a volume before it joins the scene.
struct OpenedScan {
  VoxelSource data;
  std::vector<std::string> notes;
  bool has_labels = false;
  /// What `--transfer` gives.
  std::optional<TransferFunction> transfer;
};

struct ScanParameters {
  ScanParameters(ParameterGroup& group, bool is_generated);

  Bounds clip() const;

  Parameter<int> mode;
  Parameter<int> preset;
  Parameter<float> density;
  Parameter<float> shading;
  Parameter<float> level;
  Parameter<int> slices;
  std::vector<Parameter<float>> slice_at;
  Parameter<int> sampling;
  /// The low and the high end of each axis.
  std::vector<Parameter<float>> clip_ends;
  Parameter<int> up;
};

/// A volume in the scene.
class ScanFile final : public SceneFile {
 public:
  ScanFile(const FileContext& context, OpenedScan opened);

  FileFacts facts() const override;
  Bounds bounds() const override;
  float progress() const override;
  Camera first_camera() const override;
  UpAxis up() const override { return shown_.up == 1 ? UpAxis::y : UpAxis::z; }
  void draw(Stage& stage) override;
  bool reads_under_pointer() const override { return true; }
  std::optional<Reading> read(const Pick& pick) const override;

 private:
  /// Null for generated data.
  const Scan* scan() const { return std::get_if<Scan>(&opened_.data); }

  OpenedScan opened_;
  ScanParameters shown_;
  std::vector<Category> regions_;
};

}  // namespace tandem::viewer
