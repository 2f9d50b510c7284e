#include "scan/scan_parameters.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace tandem::viewer {
namespace {

std::vector<Parameter<float>> slice_sliders(ParameterGroup& group) {
  const ParameterOptions options{
      .help = "Where the slice and the crosshair lie, from the first voxel to the last."};
  return {group.slider("slice_x", 0.5f, 0.0f, 1.0f, options),
          group.slider("slice_y", 0.5f, 0.0f, 1.0f, options),
          group.slider("slice_z", 0.5f, 0.0f, 1.0f, options)};
}

std::vector<Parameter<float>> clip_sliders(ParameterGroup& group) {
  const ParameterOptions options{.help =
                                     "Where the 3D view is cropped, as a share of the volume's own axis."};
  std::vector<Parameter<float>> ends;
  for (const std::string axis : {"x", "y", "z"}) {
    ends.push_back(group.slider(axis + "_from", 0.0f, 0.0f, 1.0f, options));
    ends.push_back(group.slider(axis + "_to", 1.0f, 0.0f, 1.0f, options));
  }
  return ends;
}

int gray_map_index() {
  return static_cast<int>(std::ranges::find(colormap_names(), "gray") - colormap_names().begin());
}

}  // namespace

ScanParameters::ScanParameters(ParameterGroup& group, const ScanDefaults& defaults)
    : mode(group.choice("mode", {"blend", "maximum", "surface", "none"}, static_cast<int>(defaults.mode),
                        {.help = "What the 3D view shows of the voxels along each ray."})),
      preset(group.choice("preset", {transfer_preset_names().begin(), transfer_preset_names().end()}, 0,
                          {.help = "The 3D view's transfer function, which is fitted to the histogram."})),
      density(group.slider("density", 150.0f, 1.0f, 2000.0f, {.help = "How solid the volume is."})),
      shading(group.slider("shading", 1.0f, 0.0f, 1.0f, {.help = "How strongly gradients are lit."})),
      level(group.slider("level", defaults.level, 0.0f, 1.0f,
                         {.help = "Where the surface lies, across the values of the transfer function."})),
      slices(
          group.choice("slices", {"none", "x", "y", "z", "all"}, 0, {.help = "The slices in the 3D view."})),
      slice_at(slice_sliders(group)),
      sampling(group.choice("sampling", {"automatic", "linear", "nearest"}, 0,
                            {.help = "Whether slices blend voxels."})),
      clip_ends(clip_sliders(group)),
      crop_box(group.checkbox("crop_box", false,
                              {.help = "Shows the crop box, whose faces you can drag by their crosses."})),
      up(group.choice("up", {"automatic", "y", "z"}, 0, {.help = "The axis that points up in the 3D view."})),
      panes(group.checkbox(
          "panes", defaults.has_panes,
          {.help = "Slices beside the 3D view. In them, click to move the crosshair, turn the wheel to "
                   "step, drag with the right button for window and level, Shift+drag to pan, and Ctrl+wheel "
                   "to zoom."})),
      guides(group.checkbox("guides", defaults.has_panes,
                            {.help = "The crosshair and the orientation letters."})),
      sides(group.choice("sides", {"radiological", "neurological"}, 0,
                         {.help = "Whether the patient's right is on the left of a pane, or on its right."})),
      window(group.choice(
          "window", {"automatic", "full", "brain", "soft-tissue", "lung", "bone", "custom"}, 0,
          {.help = "The values from black to white in slices. Those named for the body are for CT."})),
      slice_map(group.choice("slice_map", {colormap_names().begin(), colormap_names().end()},
                             gray_map_index(), {.help = "The colours of slices."})),
      labels(group.checkbox("labels", defaults.is_labels,
                            {.help = "Draws the values as numbered regions, which are never blended."})),
      label_fill(group.slider("label_fill", 0.5f, 0.0f, 1.0f,
                              {.help = "How much labels hide the scan under them in the panes."})),
      play(group.checkbox("play", false,
                          {.help = "Runs through the time steps, again and again.", .is_saved = false})),
      speed(
          group.slider("speed", 8.0f, 1.0f, 60.0f, {.help = "The most time steps that play in a second."})) {}

Bounds ScanParameters::clip() const {
  return {{clip_ends[0], clip_ends[2], clip_ends[4]}, {clip_ends[1], clip_ends[3], clip_ends[5]}};
}

glm::ivec3 ScanParameters::crosshair(glm::ivec3 size) const {
  glm::ivec3 voxel{};
  for (int axis = 0; axis < 3; ++axis)
    voxel[axis] = static_cast<int>(std::lround(double{slice_at[axis].value()} * (size[axis] - 1)));
  return voxel;
}

void ScanParameters::move_crosshair(glm::ivec3 voxel, glm::ivec3 size) const {
  for (int axis = 0; axis < 3; ++axis) {
    const double last = size[axis] - 1;
    if (last > 0) slice_at[axis].set(static_cast<float>(std::clamp(voxel[axis] / last, 0.0, 1.0)));
  }
}

std::optional<ValueRange> ct_window(ScanWindow window) {
  const auto around = [](double level, double width) {
    return ValueRange{level - width / 2, level + width / 2};
  };
  switch (window) {
    case ScanWindow::brain: return around(40, 80);
    case ScanWindow::soft_tissue: return around(40, 400);
    case ScanWindow::lung: return around(-600, 1500);
    case ScanWindow::bone: return around(400, 1800);
    default: return std::nullopt;
  }
}

}  // namespace tandem::viewer
