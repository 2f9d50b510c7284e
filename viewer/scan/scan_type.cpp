// The flags of volumes, and opening one as they say.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include <nlohmann/json.hpp>

#include <tandem/formats/open.hpp>
#include <tandem/io/labels.hpp>

#include "file_type.hpp"
#include "scan/glance.hpp"
#include "scan/scan_file.hpp"

namespace tandem::viewer {

/// The build defines it, with the kernels of this folder.
std::span<const EmbeddedFile> scan_kernels();

namespace {

struct OpenVolume {
  std::shared_ptr<const VolumeSource> source;
  VolumeSelection selection;
};

std::size_t index_of(const FileRequest& request, const std::string& flag, std::size_t count,
                     std::string_view noun) {
  const std::string text = request.flag(flag).value_or("0");
  std::size_t index = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), index);
  if (failure == std::errc() && end == text.data() + text.size() && index < count) return index;
  throw Error(ErrorCode::usage, flag,
              fmt::format("'{}' has {} {}{}, so {} is {}, not '{}'.", request.path.string(), count, noun,
                          count == 1 ? "" : "s", flag,
                          count == 1 ? "0" : fmt::format("from 0 to {}", count - 1), text));
}

OpenVolume open_requested_volume(const FileRequest& request) {
  VolumeFileOptions options{.raw = request.flag("--raw").value_or(""),
                            .part = request.flag("--part").value_or("")};
  if (const std::optional<std::string> spacing = request.flag("--spacing"))
    options.spacing = parse_spacing(*spacing);
  if (const std::optional<std::string> missing = request.flag("--missing"))
    options.missing = parse_missing(*missing);
  const auto source = request.held.volume ? request.held.volume : formats::open_volume(request.path, options);
  return {source,
          {index_of(request, "--channel", source->info().channels, "channel"),
           index_of(request, "--time", source->info().time_steps, "time step")}};
}

/// Says which channel and time step are shown if the user did not choose them.
std::vector<std::string> selection_notes(const FileRequest& request, const OpenVolume& volume) {
  const VolumeInfo& info = volume.source->info();
  std::vector<std::string> notes;
  if (info.channels > 1 && !request.flag("--channel")) {
    notes.push_back(fmt::format("This is channel {} of 0 to {}, and --channel chooses another.",
                                volume.selection.channel, info.channels - 1));
  }
  if (info.time_steps > 1 && !request.flag("--time"))
    notes.push_back(
        fmt::format("This is time step 0 of 0 to {}, and --time chooses another.", info.time_steps - 1));
  return notes;
}

std::optional<TransferFunction> given_transfer(const std::optional<std::string>& text) {
  return text ? std::optional(TransferFunction::parse(*text)) : std::nullopt;
}

// A mask has a background of zero, and a few other values or many in flat regions. The search ends within the
// first slices of most other volumes.
std::optional<LabelList::Values> labels_in(const OpenVolume& volume, const Glance& glance) {
  const VolumeInfo& info = volume.source->info();
  const double voxels = static_cast<double>(info.size.x) * info.size.y * info.size.z;
  if (!info.is_labels && (info.channels > 1 || voxels > 1e9)) return std::nullopt;
  const std::size_t most = info.is_labels || glance.looks_like_labels ? 1'000'000 : 16;
  std::optional<LabelList::Values> values = find_labels(*volume.source, volume.selection, most);
  return values && (info.is_labels || (values->size() > 1 && values->front() == 0)) ? values : std::nullopt;
}

// Unless the user chose a channel, one that is blank is passed over, as red is in the picture of a green
// object.
FileMaker read_scan(const FileRequest& request) {
  constexpr std::size_t most_channels_tried = 4;
  prune_pyramid_cache();
  const std::optional<TransferFunction> transfer = given_transfer(request.flag("--transfer"));
  OpenVolume volume = open_requested_volume(request);
  const bool is_in_mm = volume.source->info().is_anatomical && volume.source->info().length_unit.empty();
  volume.source = with_length_unit(
      volume.source, request.scene_unit.name.empty() && is_in_mm ? "mm" : request.scene_unit.name);
  const VolumeInfo& info = volume.source->info();
  Glance glance = glance_at(*volume.source, volume.selection);
  const std::size_t tried = request.flag("--channel") ? 0 : std::min(info.channels, most_channels_tried);
  for (std::size_t channel = 1; channel < tried && glance.is_constant; ++channel) {
    glance = glance_at(*volume.source, {channel, volume.selection.time});
    if (!glance.is_constant) volume.selection.channel = channel;
  }
  std::vector<std::string> notes = info.notes;
  if (glance.is_constant) notes.emplace_back("Every voxel has the same value.");
  const glm::dvec3 sides = glm::dvec3(info.size) * info.spacing;
  const auto [shortest, longest] = std::minmax({sides.x, sides.y, sides.z});
  if (longest > 1000 * shortest && std::min({info.size.x, info.size.y, info.size.z}) > 1) {
    notes.push_back(
        fmt::format("The volume is {:.3g} by {:.3g} by {:.3g}, which is too thin to see well. --spacing "
                    "replaces the file's spacing.",
                    sides.x, sides.y, sides.z));
  }
  PyramidOptions options{.cache_directory = request.flag("--cache-dir").value_or(""),
                         .keep_unpacked = request.flag("--keep-unpacked").has_value()};
  if (const std::optional<std::string> limit = request.flag("--cache-limit"))
    options.cache_limit = parse_bytes(*limit);
  OpenedScan opened;
  opened.source = volume.source;
  opened.selection = volume.selection;
  opened.is_channel_given = request.flag("--channel").has_value();
  opened.is_time_given = request.flag("--time").has_value();
  opened.options = options;
  opened.notes = notes;
  opened.selection_notes = selection_notes(request, volume);
  opened.has_flat_regions = info.is_labels || glance.looks_like_labels;
  opened.labels = labels_in(volume, glance);
  opened.transfer = transfer;
  return [opened](const FileContext& context) { return std::make_unique<ScanFile>(context, opened); };
}

FileMaker generate_orbital(App& app) {
  prune_pyramid_cache();
  const std::optional<TransferFunction> transfer = given_transfer(app.argument("--transfer"));
  const std::size_t side = app.count("side", {.gpu = 400, .cpu = 144});
  if (side > 2048) throw Error(ErrorCode::usage, "side", "side can be at most 2048.");
  const auto values = app.buffer<float>("orbital", side * side * side);
  app.program("orbital.cl", {.embedded = scan_kernels()})["orbital"].run({side, side, side},
                                                                         overwrite(values), side);
  const OpenedScan opened{.generated = Grid{.values = values, .size = glm::ivec3(static_cast<int>(side))},
                          .transfer = transfer};
  return [opened](const FileContext& context) { return std::make_unique<ScanFile>(context, opened); };
}

nlohmann::ordered_json describe_scan(const FileRequest& request, bool is_narrow) {
  prune_pyramid_cache();
  const OpenVolume volume = open_requested_volume(request);
  const VolumeSummary summary = summarize(*volume.source, volume.selection);
  const VolumeInfo& info = volume.source->info();
  // Only its end shows whether a compressed file is whole.
  const VolumeSelection last{info.channels - 1, info.time_steps - 1};
  const bool is_last = volume.selection.channel == last.channel && volume.selection.time == last.time;
  if (info.is_sequential && !is_last) summarize(*volume.source, last);
  print_notes(info.notes);
  print_notes(selection_notes(request, volume));
  nlohmann::ordered_json json = nlohmann::ordered_json::parse(to_json(info, summary));
  if (is_narrow) return json;
  json["channels"] = info.channels;
  json["time_steps"] = info.time_steps;
  json["origin"] = json_of(info.origin);
  if (!info.length_unit.empty()) json["unit"] = info.length_unit;
  if (!info.value_unit.empty()) json["value_unit"] = info.value_unit;
  if (!info.channel_names.empty()) json["channel_names"] = info.channel_names;
  if (info.is_labels) json["labels"] = nlohmann::ordered_json::object();
  for (const auto& [value, name] : info.label_names) json["labels"][std::to_string(value)] = name;
  describe_parts(info.part, info.parts, json);
  return json;
}

}  // namespace

const FileType& scan_type() {
  static const FileType type{
      .kind = FileKind::volume,
      .flags = {part_flag(),
                {"--channel", "The channel of a volume, from 0", "N"},
                {"--time", "The time step of a volume, from 0", "N"},
                {"--raw",
                 "Read the file as bare voxels, as in 256x256x128_uint16 or 64x64x64_float32_be_skip512",
                 "SIZE_TYPE"},
                {"--spacing", "The distance between voxels, in place of the file's", "X,Y,Z"},
                {"--missing", "Values that mark missing voxels, as in -9999. NaN always does", "VALUES"},
                {"--transfer", "A transfer function, as the overlay's editor copies it", "STOPS"}},
      .machine_flags =
          {{"--cache-dir", "Where the coarse levels of a file are built and kept", "DIR"},
           {"--cache-limit", "The most that the cached pyramids of large files may take (32G)", "SIZE"},
           {"--keep-unpacked",
            "Keep a full-size copy of a large compressed or TIFF file in the cache, to open it faster"}},
      .general_parameters = {"shading", "sides"},
      .declare = [](ParameterGroup& group,
                    bool is_narrow) { const ScanParameters declared(group, {.has_panes = !is_narrow}); },
      .read = read_scan,
      .describe = describe_scan,
      .generate = generate_orbital};
  return type;
}

}  // namespace tandem::viewer
