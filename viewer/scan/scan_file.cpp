#include "scan/scan_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <glm/geometric.hpp>

namespace tandem::viewer {
namespace {

// The regions that the file names, unless their values lie too far apart for a view.
std::vector<Category> named_regions(const VolumeInfo& info) {
  constexpr std::int64_t widest = 2000;
  std::vector<Category> regions;
  for (const auto& [value, name] : info.label_names) {
    if (value < 0 || value > widest) return {};
    regions.push_back({value, name});
  }
  return regions;
}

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

/// The value with the fewest digits that still tell which number the file has.
std::string voxel_text(double value, const VolumeInfo& info) {
  if (info.slope == 1 && info.intercept == 0)
    return info.type == ScalarType::float32 ? fmt::format("{}", static_cast<float>(value))
                                            : fmt::format("{}", value);
  if (info.type >= ScalarType::float16)
    return fmt::format("{:.{}g}", value, info.type == ScalarType::float64 ? 15 : 7);
  // Whole numbers that are scaled differ by the slope, so two digits of that are enough.
  const double digits = std::floor(std::log10(std::max(std::abs(value), std::abs(info.slope)))) -
                        std::floor(std::log10(std::abs(info.slope))) + 2;
  return fmt::format("{:.{}g}", value, static_cast<int>(std::clamp(digits, 1.0, 17.0)));
}

std::vector<Parameter<float>> slice_sliders(ParameterGroup& group) {
  return {group.slider("slice_x", 0.5f, 0.0f, 1.0f), group.slider("slice_y", 0.5f, 0.0f, 1.0f),
          group.slider("slice_z", 0.5f, 0.0f, 1.0f)};
}

std::vector<Parameter<float>> clip_sliders(ParameterGroup& group) {
  std::vector<Parameter<float>> ends;
  for (const std::string axis : {"x", "y", "z"}) {
    ends.push_back(group.slider(axis + "_from", 0.0f, 0.0f, 1.0f));
    ends.push_back(group.slider(axis + "_to", 1.0f, 0.0f, 1.0f));
  }
  return ends;
}

}  // namespace

ScanParameters::ScanParameters(ParameterGroup& group, bool is_generated)
    : mode(group.choice("mode", {"blend", "maximum", "surface", "none"})),
      preset(group.choice("preset", {transfer_preset_names().begin(), transfer_preset_names().end()})),
      density(group.slider("density", 150.0f, 1.0f, 2000.0f)),
      shading(group.slider("shading", 1.0f, 0.0f, 1.0f)),
      level(group.slider("level", is_generated ? 0.6f : 0.3f, 0.0f, 1.0f)),
      slices(group.choice("slices", {"none", "x", "y", "z", "all"})),
      slice_at(slice_sliders(group)),
      sampling(group.choice("sampling", {"automatic", "linear", "nearest"})),
      clip_ends(clip_sliders(group)),
      up(group.choice("up", {"automatic", "y", "z"})) {}

Bounds ScanParameters::clip() const {
  return {{clip_ends[0], clip_ends[2], clip_ends[4]}, {clip_ends[1], clip_ends[3], clip_ends[5]}};
}

ScanFile::ScanFile(const FileContext& context, OpenedScan opened)
    : SceneFile(context), opened_(std::move(opened)), shown_(parameters, scan() == nullptr) {
  if (scan() == nullptr) return;
  regions_ = named_regions(scan()->info());
  // A preset is fitted to the histogram, so a run that must be repeatable waits until the histogram is
  // complete.
  while (!app.options().is_interactive() && !app.stop_requested() && !scan()->wait(0.1)) continue;
}

FileFacts ScanFile::facts() const {
  const glm::ivec3 size = scan() != nullptr ? scan()->info().size : std::get<Grid>(opened_.data).size;
  FileFacts facts{.size = fmt::format("{} × {} × {}", size.x, size.y, size.z), .notes = opened_.notes};
  if (scan() == nullptr) return facts;
  const VolumeInfo& info = scan()->info();
  facts.size += fmt::format(" {}", to_string(info.type));
  facts.unit = info.length_unit;
  facts.per_world_unit =
      info.spacing.x * info.size.x /
      glm::distance(scan()->to_world(info.origin),
                    scan()->to_world(info.origin + info.directions[0] * (info.spacing.x * info.size.x)));
  facts.details = {fmt::format("Voxels of {:.4g} × {:.4g} × {:.4g} {}", info.spacing.x, info.spacing.y,
                               info.spacing.z, info.length_unit)};
  return facts;
}

Bounds ScanFile::bounds() const {
  if (scan() == nullptr) return {glm::dvec3(0.0), std::get<Grid>(opened_.data).size};
  const VolumeInfo& info = scan()->info();
  PointBounds box;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 voxel = glm::dvec3(info.size * glm::ivec3(corner % 2, corner / 2 % 2, corner / 4)) - 0.5;
    box.include(scan()->to_world(info.origin + info.directions * (voxel * info.spacing)));
  }
  return {box.min, box.max};
}

float ScanFile::progress() const { return scan() == nullptr || scan()->wait(0) ? 1.0f : 0.0f; }

// This faces a patient.
Camera ScanFile::first_camera() const {
  return {.yaw = 205.0f, .pitch = 15.0f, .field_of_view = 28.0f, .fill = 1.15f};
}

void ScanFile::draw(Stage& stage) {
  const TransferFunction transfer =
      opened_.transfer ? *opened_.transfer
                       : fitted_transfer(scan(), static_cast<TransferPreset>(shown_.preset.value()));
  const double surface = std::lerp(transfer.range().min, transfer.range().max, double{shown_.level.value()});
  const std::string unit = scan() != nullptr ? scan()->info().value_unit : "";
  if (shown_.mode == 2) stage.main.text("Surface at " + text_of(surface, transfer.range()));
  if (shown_.mode != 3) {
    stage.main.draw(Volume{.data = opened_.data,
                           .mode = static_cast<VolumeMode>(shown_.mode.value()),
                           .transfer = transfer,
                           .density = shown_.density * std::max(opacity * opacity, 1e-6f),
                           .level = surface,
                           .shading = shown_.shading,
                           .clip = shown_.clip(),
                           .label = unit.empty() ? "value" : unit,
                           .surface_opacity = opacity},
                    view_options("volume"));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (shown_.slices != axis + 1 && shown_.slices != 4) continue;
    stage.main.draw(
        Slice{.data = opened_.data,
              .normal = glm::mat3(1.0f)[axis],
              .position = shown_.slice_at[axis],
              .map = scan() != nullptr ? Colormap::gray : Colormap::icefire,
              .interpolate = shown_.sampling == 1 || (shown_.sampling == 0 && !opened_.has_labels),
              .label = "slice",
              .opacity = opacity,
              .categories = regions_},
        view_options(fmt::format("slice {}", "xyz"[axis])));
  }
}

std::optional<Reading> ScanFile::read(const Pick& pick) const {
  if (!pick.value) return std::nullopt;
  if (scan() == nullptr) return Reading{pick.position, fmt::format("{:.4g}", *pick.value)};
  const VolumeInfo& info = scan()->info();
  const std::size_t index = pick.index.value_or(0);
  return Reading{pick.position,
                 fmt::format("voxel {}, {}, {}:  {}", index % info.size.x, index / info.size.x % info.size.y,
                             index / info.size.x / info.size.y, voxel_text(*pick.value, info))};
}

}  // namespace tandem::viewer
