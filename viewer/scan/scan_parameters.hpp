#pragma once

#include <optional>
#include <vector>

#include <tandem/engine/parameter_group.hpp>

namespace tandem::viewer {

/// The choices of `ScanParameters::mode`. The first three are those of VolumeMode.
enum class ScanMode { blend, maximum, surface, none };
/// The choices of `ScanParameters::window`.
enum class ScanWindow { automatic, full, brain, soft_tissue, lung, bone, custom };

/// What the defaults of a volume's parameters depend on.
struct ScanDefaults {
  ScanMode mode = ScanMode::blend;
  float level = 0.3f;
  /// Whether the first picture has panes and letters.
  bool has_panes = false;
  bool is_labels = false;
};

/// The parameters of one volume.
struct ScanParameters {
  ScanParameters(ParameterGroup& group, const ScanDefaults& defaults);

  ScanMode shown_mode() const { return static_cast<ScanMode>(mode.value()); }
  ScanWindow shown_window() const { return static_cast<ScanWindow>(window.value()); }
  Bounds clip() const;
  /// The voxel at the crosshair, in a volume of this size. The three slice sliders hold it.
  glm::ivec3 crosshair(glm::ivec3 size) const;
  void move_crosshair(glm::ivec3 voxel, glm::ivec3 size) const;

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
  Parameter<bool> crop_box;
  Parameter<int> up;
  Parameter<bool> panes;
  Parameter<bool> guides;
  /// 0 is radiological, and 1 neurological.
  Parameter<int> sides;
  Parameter<int> window;
  Parameter<int> slice_map;
  Parameter<bool> labels;
  Parameter<float> label_fill;
  Parameter<bool> play;
  Parameter<float> speed;
};

/// The Hounsfield units of a window that is a preset for CT.
std::optional<ValueRange> ct_window(ScanWindow window);

}  // namespace tandem::viewer
