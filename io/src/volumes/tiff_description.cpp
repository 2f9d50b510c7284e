#include "volumes/tiff_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/units.hpp>

namespace tandem::io {
namespace {

using ImageJFields = std::map<std::string_view, std::string_view>;

// ImageJ writes the characters beyond ASCII as Java does.
std::string imagej_text(std::string_view escaped) {
  std::string text(escaped);
  for (std::size_t at = text.find("\\u"); at != std::string::npos; at = text.find("\\u", at + 1)) {
    const nlohmann::json character = nlohmann::json::parse('"' + text.substr(at, 6) + '"', nullptr, false);
    if (character.is_string()) text.replace(at, 6, character.get<std::string>());
  }
  return text;
}

// Other programs set a resolution only for printing, so only ImageJ's is taken as a spacing.
void read_imagej_placement(const TiffPage& page, ImageJFields& fields, VolumeInfo& info) {
  info.spacing = {spacing_or_one(1.0 / page.x_resolution), spacing_or_one(1.0 / page.y_resolution),
                  spacing_or_one(parse_real(fields["spacing"]).value_or(0))};
  // The origin is given as the voxel at which it lies.
  const auto voxel = [&](const char* name) { return parse_real(fields[name]).value_or(0); };
  info.origin -= glm::dvec3(voxel("xorigin"), voxel("yorigin"), voxel("zorigin")) * info.spacing;
  info.size = glm::ivec3(2, 2, count_or_one(fields["slices"]) > 1 ? 2 : 1);
  set_length_units(info,
                   {imagej_text(fields["unit"]), imagej_text(fields["yunit"]), imagej_text(fields["zunit"])});
}

// The function numbered 0 is a straight line, by which ImageJ also stores signed numbers of 16 bits.
void read_imagej_calibration(ImageJFields& fields, VolumeInfo& info) {
  constexpr std::string_view no_function = "20";
  const double intercept = parse_real(fields["c0"]).value_or(0);
  const double slope = parse_real(fields["c1"]).value_or(0);
  if (fields["cf"] == "0" && std::isnormal(slope) && std::isfinite(intercept)) {
    info.slope = slope;
    info.intercept = intercept;
  } else if (!fields["cf"].empty() && fields["cf"] != no_function) {
    info.notes.emplace_back(
        "ImageJ calibrates this file's values by a curve, and these are the stored ones. Convert the image "
        "to 32 bits "
        "there to apply it.");
    return;
  }
  if (fields["vunit"] != "Gray Value") info.value_unit = imagej_text(fields["vunit"]);
}

// ImageJ writes lines such as "slices=30".
TiffDescription from_imagej(const TiffPage& page) {
  ImageJFields fields;
  for (std::string_view rest = page.description; !rest.empty();) {
    const std::vector<std::string_view> field = split(take_line(rest), "=");
    if (field.size() == 2) fields[field[0]] = trim(field[1]);
  }
  const std::uint64_t images = count_or_one(fields["images"]);
  const std::uint64_t channels = count_or_one(fields["channels"]);
  const std::uint64_t frames = count_or_one(fields["frames"]);
  const std::uint64_t slices = fields["slices"].empty()
                                   ? std::max<std::uint64_t>(images / channels / frames, 1)
                                   : count_or_one(fields["slices"]);
  TiffDescription stack{
      .planes = {{{Stack::Kind::channel, channels}, {Stack::Kind::z, slices}, {Stack::Kind::time, frames}}},
      .run_length = images};
  // Some versions count the colours of a pixel as channels.
  if (channels == page.channels && images == saturating_product(slices, frames))
    stack.planes.axes[0].length = 1;
  // Micro-Manager says so if it took all the slices of one channel before those of the next.
  if (to_lower(fields["order"]) == "zct") std::swap(stack.planes.axes[0], stack.planes.axes[1]);
  read_imagej_placement(page, fields, stack.info);
  read_imagej_calibration(fields, stack.info);
  return stack;
}

// tifffile writes {"shape": [2, 30, 512, 512], "axes": "TZYX"}, with or without the axes.
TiffDescription from_tifffile(const TiffPage& page) {
  std::string text = page.description;
  // Python writes these among the user's own metadata, although JSON has no such numbers.
  for (const std::string_view number : {"NaN", "Infinity"}) boost::replace_all(text, number, "0");
  nlohmann::json json = nlohmann::json::parse(text, nullptr, false);
  if (!json.is_object() || !json["shape"].is_array()) return {};
  const nlohmann::json& shape = json["shape"];
  // An array of single samples may still have an axis for them.
  const bool has_samples = page.channels > 1 || (shape.size() > 2 && shape.back() == 1 && page.width > 1);
  const std::size_t stacked = shape.size() - std::min<std::size_t>(shape.size(), has_samples ? 3 : 2);
  const std::string axes = json["axes"].is_string() ? json["axes"].get<std::string>().substr(0, stacked) : "";
  const bool is_named = axes.size() == stacked;
  // The fastest axis of no known kind is z, unless another is named so. The others are taken for time.
  bool has_z = is_named && axes.find('Z') != std::string::npos;
  TiffDescription stack{.may_have_slices_as_samples = page.channels > 1 && page.has_planes &&
                                                      shape.size() == 3 && !json["axes"].is_string()};
  for (std::size_t i = stacked; i-- > 0;) {
    const std::uint64_t length =
        shape[i].is_number_unsigned() && shape[i] != 0 ? shape[i].get<std::uint64_t>() : 1;
    if (length == 1) continue;
    std::optional<Stack::Kind> kind = is_named ? kind_of_axis(axes[i]) : std::nullopt;
    if (!kind) kind = std::exchange(has_z, true) ? Stack::Kind::time : Stack::Kind::z;
    stack.planes.axes.push_back({*kind, length});
  }
  if (!is_named && stack.planes.axes.size() > 1) {
    stack.info.notes.emplace_back(
        "The file does not name its axes. The one before y is taken for z, and those before that for time.");
  }
  if (is_named && axes.find_first_of("XY") != std::string::npos) {
    const auto all = json["axes"].get<std::string>();
    stack.has_channels_as_columns = !has_samples && (all.ends_with('C') || all.ends_with('S'));
    stack.info.notes.push_back(
        fmt::format("The file names its axes '{}'. The last two are drawn as y and x.", short_excerpt(all)));
  }
  if (json["truncated"] == true) stack.run_length = stack.planes.count();
  return stack;
}

}  // namespace

TiffDescription describe_stack(const TiffPage& first) {
  if (first.description.starts_with("ImageJ=")) return from_imagej(first);
  return first.description.starts_with('{') ? from_tifffile(first) : TiffDescription();
}

std::uint64_t count_or_one(std::string_view text) {
  return std::max<std::int64_t>(parse_number<std::int64_t>(trim(text)).value_or(1), 1);
}

std::optional<Stack::Kind> kind_of_axis(char letter) {
  const std::size_t kind = std::string_view("ZCT").find(letter);
  return kind == std::string_view::npos ? std::nullopt : std::optional(static_cast<Stack::Kind>(kind));
}

}  // namespace tandem::io
