// The views that a volume draws, in 3D and in the panes.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "scan/scan_file.hpp"

namespace tandem::viewer {
namespace {

// A scan's histogram grows while its file is read. The orbital's values are spread from -1 to 1.
TransferFunction fitted_transfer(const Scan* scan, TransferPreset preset) {
  if (scan == nullptr && preset == TransferPreset::automatic) {
    return TransferFunction::parse(
        "-0.6:#e8f4ff:1,-0.3:#58a8ff:0.5,-0.2:#3070e8:0.02,-0.1:#3070e8:0.02,-0.085:#48b0f0:0.2,-0.07:#"
        "48b0f0:0,"
        "0.07:#ff9040:0,0.085:#ff9040:0.2,0.1:#e84828:0.02,0.2:#e84828:0.02,0.3:#ffb050:0.5,0.6:#fff4d8:1");
  }
  return scan != nullptr ? scan->fitted_transfer(preset)
                         : TransferFunction::from_preset(preset, std::array{0.0f, 0.0f, 0.2f, 0.6f});
}

// Formats a value with enough digits to tell it from its neighbours in `range`.
std::string text_of(double value, ValueRange range) {
  const double shared_digits = std::log10(std::fmax(std::abs(value) / (range.max - range.min), 1));
  return fmt::format("{:.{}g}", value, 5 + static_cast<int>(std::min(shared_digits, 12.0)));
}

Colormap channel_map(Color color) { return {Color::hex(0), color}; }

}  // namespace

std::vector<ScanFile*> ScanFile::scans_of(const Stage& stage) {
  std::vector<ScanFile*> scans;
  for (SceneFile* file : stage.files) {
    if (auto* const scan = dynamic_cast<ScanFile*>(file)) scans.push_back(scan);
  }
  std::ranges::stable_sort(scans, {}, &ScanFile::is_labels);
  return scans;
}

TransferFunction ScanFile::transfer() const {
  return opened_.transfer ? *opened_.transfer
                          : fitted_transfer(opened_.source ? &current().fitted() : nullptr,
                                            static_cast<TransferPreset>(shown_.preset.value()));
}

std::vector<Volume> ScanFile::volumes() const {
  const ScanMode mode = shown_.shown_mode();
  if (mode == ScanMode::none) return {};
  Volume view{.data = opened_.source ? VoxelSource(current().scan()) : opened_.generated,
              .mode = static_cast<VolumeMode>(mode),
              .density = shown_.density * std::max(opacity * opacity, 1e-6f),
              .shading = shown_.shading,
              .clip = shown_.clip(),
              .surface_opacity = opacity};
  const auto level_within = [&](ValueRange range) {
    return std::lerp(range.min, range.max, double{shown_.level.value()});
  };
  if (labels_ && is_labels()) {
    if (labels_->categories().empty()) return {};
    view.data = labels_->drawn(current().scan());
    view.categories = labels_->categories();
    return {view};
  }
  if (!is_composite()) {
    view.transfer = transfer();
    view.level = level_within(view.transfer.range());
    view.label = opened_.source && !opened_.source->info().value_unit.empty()
                     ? opened_.source->info().value_unit
                     : "value";
    return {view};
  }
  std::vector<Volume> views;
  for (const Channel& channel : channels_) {
    if (!channel.is_visible) continue;
    view.data = channel.scan();
    view.range = channel.shown_range();
    view.level = level_within(channel.shown_range());
    view.color = channel.color;
    view.additive = true;
    // In a blend, dark colours would only hide the other channels. There, faint values are clear instead.
    view.map =
        mode == ScanMode::maximum ? channel_map(channel.color) : Colormap{channel.color, channel.color};
    view.opacity = {{0.1f, 0.0f}, {0.5f, 0.1f}, {1.0f, 0.6f}};
    views.push_back(view);
  }
  return views;
}

std::vector<Slice> ScanFile::slices() const {
  Slice view{.data = opened_.generated,
             .map = Colormap::icefire,
             .interpolate = shown_.sampling == 1 || (shown_.sampling == 0 && !opened_.has_flat_regions),
             .opacity = opacity};
  if (!opened_.source) return {view};
  if (labels_ && is_labels()) {
    if (labels_->categories().empty()) return {};
    view.data = labels_->drawn(current().scan());
    view.categories = labels_->categories();
    return {view};
  }
  if (!is_composite()) {
    view.data = current().scan();
    view.map = Colormap(shown_.slice_map.value());
    view.range = window();
    return {view};
  }
  std::vector<Slice> views;
  for (const Channel& channel : channels_) {
    if (!channel.is_visible) continue;
    view.data = channel.scan();
    view.map = channel_map(channel.color);
    view.range = channel.shown_range();
    view.additive = true;
    views.push_back(view);
  }
  return views;
}

void ScanFile::draw(Stage& stage) {
  advance_time(stage.frame.dt());
  show_channels();
  draw_in_3d(stage.main);
  const std::vector<ScanFile*> scans = scans_of(stage);
  draw_in_panes(stage, scans);
  const ScanFile& base = *scans.front();
  crosshair_ = base.space_.to_world(base.shown_.crosshair(base.space_.size));
  if (shown_.crop_box) crop_box_.draw(stage);

  // The first that is visible draws the guides of them all.
  if (*std::ranges::find_if(scans, [](const ScanFile* scan) { return scan->visible.value(); }) != this)
    return;
  base.panes_.draw_guides(stage);
  if (base.shown_.guides && base.space_.is_anatomical) draw_side_letters(stage.main, base.space_);
}

void ScanFile::draw_in_3d(Viewport& viewport) const {
  if (opened_.source && opened_.source->info().time_steps > 1 && (!is_narrow_ || shown_.play))
    viewport.text(fmt::format("time step {} of 0 to {}", time_, opened_.source->info().time_steps - 1));
  for (const Channel& channel : channels_) {
    if (is_composite() && channel.is_visible) viewport.legend({{channel.name, channel.color}});
  }
  for (std::size_t number = 0; const Volume& view : volumes()) {
    if (view.mode == VolumeMode::surface && !view.transfer.stops.empty())
      viewport.text("Surface at " + text_of(view.level.value_or(0), view.transfer.range()));
    viewport.draw(view, view_options(fmt::format("volume {}", number++)));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (shown_.slices != axis + 1 && shown_.slices != 4) continue;
    for (std::size_t number = 0; Slice & view : slices()) {
      view.normal = glm::mat3(1.0f)[axis];
      view.position = shown_.slice_at[axis];
      if (!view.additive) view.label = "slice";
      viewport.draw(view, view_options(fmt::format("slice {} {}", "xyz"[axis], number++)));
    }
  }
}

// Each volume lies a little in front of those before it, so that it covers them.
void ScanFile::draw_in_panes(Stage& stage, std::span<ScanFile* const> scans) const {
  const auto layer = static_cast<double>(std::ranges::find(scans, this) - scans.begin());
  const bool covers_scan = is_labels() && std::ranges::any_of(scans, [](const ScanFile* scan) {
                             return scan->visible && !scan->is_labels();
                           });
  for (const SlicePanes::Pane& pane : scans.front()->panes_.aim(stage)) {
    for (std::size_t number = 0; Slice & view : slices()) {
      view.plane =
          WorldPlane{pane.plane.point + pane.plane.normal * (layer * pane.layer_gap), pane.plane.normal};
      if (covers_scan) view.opacity *= shown_.label_fill;
      pane.viewport->draw(view, view_options(fmt::format("slice {}", number++)));
    }
  }
}

}  // namespace tandem::viewer
