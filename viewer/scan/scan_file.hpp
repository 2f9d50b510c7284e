#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scan/channel.hpp"
#include "scan/crop_box.hpp"
#include "scan/label_list.hpp"
#include "scan/slice_panes.hpp"
#include "scene_file.hpp"

namespace tandem::viewer {

/// What has been read of a volume before it joins the scene.
struct OpenedScan {
  /// It is null for generated data.
  std::shared_ptr<const VolumeSource> source;
  Grid generated;
  VolumeSelection selection;
  /// Whether a flag gave that channel, and that time step.
  bool is_channel_given = false;
  bool is_time_given = false;
  PyramidOptions options;
  std::vector<std::string> notes;
  /// The notes on which channel and time step are shown, which only tandem-volume needs.
  std::vector<std::string> selection_notes;
  /// Whether it has whole numbers in large flat regions, which slices should not blend.
  bool has_flat_regions = false;
  /// The values, if they are labels by the file's word or by their looks.
  std::optional<LabelList::Values> labels;
  /// What `--transfer` gives.
  std::optional<TransferFunction> transfer;
};

/// A volume in the scene. It is drawn as one channel of intensities, as several channels together, or as
/// labels.
///
/// All the volumes of a scene share the panes and the crosshair of its first scan, or else of its first
/// labels.
class ScanFile final : public SceneFile {
 public:
  ScanFile(const FileContext& context, OpenedScan opened);

  FileFacts facts() const override;
  std::set<std::filesystem::path> members() const override;
  Bounds bounds() const override { return space_.bounds(); }
  float progress() const override;
  Camera first_camera() const override;
  UpAxis up() const override { return shown_.up == 1 ? UpAxis::y : UpAxis::z; }
  std::vector<std::string> panes() const override;
  void draw(Stage& stage) override;
  void handle_input(Stage& stage) override;
  void draw_panel() override;
  bool reads_under_pointer() const override { return true; }
  std::optional<Reading> read(const Pick& pick) const override;
  void save(TextValues& state) const override;
  void reset() override;

  /// The index, the position and the values of the voxel at a position in the world, as lines of text.
  std::vector<std::string> readout(glm::dvec3 position) const;
  /// Where the scene's crosshair was in the last frame.
  glm::dvec3 crosshair() const { return crosshair_; }

 private:
  // These are in scan_file.cpp.
  VoxelSource open_channels(const FileContext& context);
  void choose_first_channels();
  /// Follows the time and the visibility of the channels. A run that must be repeatable waits until they are
  /// built.
  void show_channels();
  void advance_time(float seconds);
  bool is_labels() const { return labels_ && shown_.labels && !labels_->has_failed(); }
  bool has_channels() const { return channels_.size() > 1 && !is_narrow_; }
  bool is_composite() const { return has_channels() && !is_labels(); }
  /// The channel that is drawn alone, or whose range a drag changes.
  Channel& current() { return channels_.at(current_); }
  const Channel& current() const { return channels_.at(current_); }
  /// The values from black to white in the current channel's slices.
  ValueRange window() const;
  void set_window(ValueRange range);
  std::string value_text(glm::ivec3 voxel) const;

  // These are in scan_views.cpp.
  /// The volumes of the scene, with the labels after the others.
  static std::vector<ScanFile*> scans_of(const Stage& stage);
  TransferFunction transfer() const;
  std::vector<Volume> volumes() const;
  /// One for each visible channel, in no place yet.
  std::vector<Slice> slices() const;
  void draw_in_3d(Viewport& viewport) const;
  void draw_in_panes(Stage& stage, std::span<ScanFile* const> scans) const;

  // These are in scan_panel.cpp.
  void draw_time_rows();
  void draw_channel_rows();
  void draw_window_rows();

  OpenedScan opened_;
  bool is_narrow_;
  ScanParameters shown_;
  /// It is empty for generated data. tandem-volume has only the channel that it shows.
  std::vector<Channel> channels_;
  std::size_t current_ = 0;
  std::size_t time_ = 0;
  /// The time step to which ranges and presets are fitted.
  std::size_t fitted_time_ = 0;
  /// How far playing has come toward the next step, from 0 to 1.
  float played_ = 0.0f;
  /// Whether all that is to be shown at `time_` is built.
  bool is_ready_ = false;
  std::optional<LabelList> labels_;
  VoxelSpace space_;
  SlicePanes panes_;
  CropBox crop_box_;
  glm::dvec3 crosshair_{0.0};
};

}  // namespace tandem::viewer
