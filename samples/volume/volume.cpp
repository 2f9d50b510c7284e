// A viewer for volumes of any size.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <tandem/tandem.hpp>

#include "file_flags.hpp"
#include "glance.hpp"

namespace {

namespace viewer = tandem::viewer;

viewer::Arguments flags_about_the_file() {
  return viewer::joined(
      {{{"--describe", "Print the size, type, spacing and values as JSON, and stop"}},
       viewer::part_flags(),
       viewer::volume_flags(),
       {{"--cache-dir", "Where the coarse levels of a file are built and kept", "DIR"},
        {"--cache-limit", "The most that the cached pyramids of large files may take (32G)", "SIZE"},
        {"--keep-unpacked",
         "Keep a full-size copy of a large compressed or TIFF file in the cache, to open it faster"}}});
}

struct ShownFile {
  viewer::OpenVolume volume;
  std::vector<std::string> notes;
  bool has_labels = false;
};

// Unless the user chose a channel, one that is blank is passed over, as red is in the picture of a green
// object.
ShownFile open_file(const tandem::App& app) {
  constexpr std::size_t most_channels_tried = 4;
  viewer::OpenVolume volume = viewer::open_volume(app);
  const tandem::VolumeInfo& info = volume.source->info();
  Glance glance = glance_at(*volume.source, volume.selection);
  const std::size_t tried = app.argument("--channel") ? 0 : std::min(info.channels, most_channels_tried);
  for (std::size_t channel = 1; channel < tried && glance.is_constant; ++channel) {
    glance = glance_at(*volume.source, {channel, volume.selection.time});
    if (!glance.is_constant) volume.selection.channel = channel;
  }
  std::vector<std::string> notes = viewer::notes_on(app, volume);
  if (glance.is_constant) notes.emplace_back("Every voxel has the same value.");
  const glm::dvec3 sides = glm::dvec3(info.size) * info.spacing;
  const auto [shortest, longest] = std::minmax({sides.x, sides.y, sides.z});
  if (longest > 1000 * shortest && std::min({info.size.x, info.size.y, info.size.z}) > 1) {
    notes.push_back(
        fmt::format("The volume is {:.3g} by {:.3g} by {:.3g}, which is too thin to see well. --spacing "
                    "replaces the file's spacing.",
                    sides.x, sides.y, sides.z));
  }
  return {volume, notes, info.is_labels || glance.looks_like_labels};
}

// The regions that the file names, unless their values lie too far apart for a view.
std::vector<tandem::Category> named_regions(const tandem::VolumeInfo& info) {
  constexpr std::int64_t widest = 2000;
  std::vector<tandem::Category> regions;
  for (const auto& [value, name] : info.label_names) {
    if (value < 0 || value > widest) return {};
    regions.push_back({value, name});
  }
  return regions;
}

tandem::Scan open_scan(const tandem::App& app, const ShownFile& file) {
  tandem::PyramidOptions options{.cache_directory = app.argument("--cache-dir").value_or(""),
                                 .keep_unpacked = app.argument("--keep-unpacked").has_value()};
  if (const std::optional<std::string> limit = app.argument("--cache-limit"))
    options.cache_limit = tandem::parse_bytes(*limit);
  tandem::Scan scan(file.volume.source, file.volume.selection, options);
  // A preset is fitted to the histogram, so a run that must be repeatable waits until the histogram is
  // complete.
  while (!app.options().is_interactive() && !app.stop_requested() && !scan.wait(0.1)) continue;
  viewer::print_notes(file.notes);
  return scan;
}

tandem::Grid make_orbital(tandem::App& app) {
  const std::size_t side = app.count("side", {.gpu = 400, .cpu = 144});
  if (side > 2048) throw tandem::Error(tandem::ErrorCode::usage, "side", "side can be at most 2048.");
  const auto values = app.buffer<float>("orbital", side * side * side);
  app.program("orbital.cl")["orbital"].run({side, side, side}, overwrite(values), side);
  return {.values = values, .size = glm::ivec3(static_cast<int>(side))};
}

// A scan's histogram grows while its file is read. The orbital's values are spread from -1 to 1.
tandem::TransferFunction fitted_transfer(const tandem::Scan* scan, tandem::TransferPreset preset) {
  if (scan == nullptr && preset == tandem::TransferPreset::automatic) {
    return tandem::TransferFunction::parse(
        "-0.6:#e8f4ff:1,-0.3:#58a8ff:0.5,-0.2:#3070e8:0.02,-0.1:#3070e8:0.02,-0.085:#48b0f0:0.2,-0.07:#"
        "48b0f0:0,"
        "0.07:#ff9040:0,0.085:#ff9040:0.2,0.1:#e84828:0.02,0.2:#e84828:0.02,0.3:#ffb050:0.5,0.6:#fff4d8:1");
  }
  return scan != nullptr ? scan->fitted_transfer(preset)
                         : tandem::TransferFunction::from_preset(preset, std::array{0.0f, 0.0f, 0.2f, 0.6f});
}

// Sliders for the low and high end of each axis.
class ClipBox {
 public:
  explicit ClipBox(tandem::App& app) {
    for (const std::string axis : {"x", "y", "z"}) {
      ends_.push_back(app.slider(axis + "_from", 0.0f, 0.0f, 1.0f));
      ends_.push_back(app.slider(axis + "_to", 1.0f, 0.0f, 1.0f));
    }
  }
  tandem::Bounds value() const { return {{ends_[0], ends_[2], ends_[4]}, {ends_[1], ends_[3], ends_[5]}}; }

 private:
  std::vector<tandem::Parameter<float>> ends_;
};

// Formats a value with enough digits to tell it from its neighbours in `range`.
std::string text_of(double value, tandem::ValueRange range) {
  const double shared_digits = std::log10(std::fmax(std::abs(value) / (range.max - range.min), 1));
  return fmt::format("{:.{}g}", value, 5 + static_cast<int>(std::min(shared_digits, 12.0)));
}

void show_value_under_pointer(tandem::Frame& frame, const tandem::Scan* scan) {
  const std::optional<tandem::Pick> pick = frame.pointer().left.down ? std::nullopt : frame.pick();
  if (!pick || !pick->value) return;
  if (scan == nullptr) return frame.text(fmt::format("{:.4g}", *pick->value));
  // The value is shown with the fewest digits that reproduce the number in the file.
  const tandem::VolumeInfo& info = scan->info();
  const bool is_float = info.type == tandem::ScalarType::float32 && info.slope == 1 && info.intercept == 0;
  const std::string value =
      is_float ? fmt::format("{}", static_cast<float>(*pick->value)) : fmt::format("{}", *pick->value);
  const std::size_t index = pick->index.value_or(0);
  frame.text(fmt::format("voxel {}, {}, {}:  {}", index % info.size.x, index / info.size.x % info.size.y,
                         index / info.size.x / info.size.y, value));
}

void describe_file(const tandem::App& app) {
  const viewer::OpenVolume volume = viewer::open_volume(app);
  const auto summary = summarize(*volume.source, [&app] { return app.stop_requested(); }, volume.selection);
  if (!summary) return;
  viewer::print_notes(viewer::notes_on(app, volume));
  fmt::print("{}\n", to_json(volume.source->info(), *summary));
}

void view_volume(tandem::App& app) {
  tandem::prune_pyramid_cache();
  if (!app.argument("file"))
    viewer::refuse_flags(app, flags_about_the_file(), "needs a file. Name one before it.");
  if (app.argument("--describe")) return describe_file(app);
  const std::optional<std::string> transfer_text = app.argument("--transfer");
  const tandem::TransferFunction given =
      transfer_text ? tandem::TransferFunction::parse(*transfer_text) : tandem::TransferFunction();
  const ShownFile file = app.argument("file") ? open_file(app) : ShownFile();
  const tandem::VoxelSource data =
      app.argument("file") ? tandem::VoxelSource(open_scan(app, file)) : make_orbital(app);
  const auto* scan = std::get_if<tandem::Scan>(&data);
  const std::vector<tandem::Category> regions =
      scan != nullptr ? named_regions(scan->info()) : std::vector<tandem::Category>();
  const std::string unit = scan != nullptr ? scan->info().value_unit : "";

  const auto mode = app.choice("mode", {"blend", "maximum", "surface", "none"});
  const auto preset =
      app.choice("preset", {tandem::transfer_preset_names().begin(), tandem::transfer_preset_names().end()});
  const auto density = app.slider("density", 150.0f, 1.0f, 2000.0f);
  const auto shading = app.slider("shading", 1.0f, 0.0f, 1.0f);
  const auto level = app.slider("level", scan != nullptr ? 0.3f : 0.6f, 0.0f, 1.0f);
  const auto slices = app.choice("slices", {"none", "x", "y", "z", "all"});
  const std::array slice_at = {app.slider("slice_x", 0.5f, 0.0f, 1.0f),
                               app.slider("slice_y", 0.5f, 0.0f, 1.0f),
                               app.slider("slice_z", 0.5f, 0.0f, 1.0f)};
  const auto sampling = app.choice("sampling", {"automatic", "linear", "nearest"});
  const ClipBox clip(app);
  const auto up = app.choice("up", {"y", "z"}, 1);
  app.camera() = {
      .yaw = 205.0f, .pitch = 15.0f, .field_of_view = 28.0f, .fill = 1.15f};  // This faces a patient.

  for (tandem::Frame& frame : app.frames()) {
    frame.camera().up = static_cast<tandem::UpAxis>(up.value());
    const tandem::TransferFunction transfer =
        transfer_text ? given : fitted_transfer(scan, static_cast<tandem::TransferPreset>(preset.value()));
    const double surface = std::lerp(transfer.range().min, transfer.range().max, double{level.value()});
    if (mode == 2) frame.text("Surface at " + text_of(surface, transfer.range()));
    if (mode != 3) {
      frame.draw(tandem::Volume{.data = data,
                                .mode = static_cast<tandem::VolumeMode>(mode.value()),
                                .transfer = transfer,
                                .density = density,
                                .level = surface,
                                .shading = shading,
                                .clip = clip.value(),
                                .label = unit.empty() ? "value" : unit});
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (slices != axis + 1 && slices != 4) continue;
      frame.draw(tandem::Slice{.data = data,
                               .normal = glm::mat3(1.0f)[axis],
                               .position = slice_at[axis],
                               .map = scan != nullptr ? tandem::Colormap::gray : tandem::Colormap::icefire,
                               .interpolate = sampling == 1 || (sampling == 0 && !file.has_labels),
                               .label = "slice",
                               .categories = regions});
    }
    if (app.options().is_interactive()) {
      for (const std::string& note : file.notes) frame.text(note);
    }
    show_value_under_pointer(frame, scan);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const tandem::AppInfo program{
      .name = "volume",
      .summary = "Shows a volume of any size, and the value under the pointer.",
      .arguments = viewer::joined(
          {{{"file",
             "A volume, such as NIfTI, NRRD, TIFF, DICOM, Zarr or HDF5. Without one, an orbital of hydrogen"},
            {"--transfer", "A transfer function, as the overlay's editor copies it", "STOPS"}},
           flags_about_the_file()}),
      .harmless_setup = true};
  return tandem::run(program, argc, argv, view_volume);
}
