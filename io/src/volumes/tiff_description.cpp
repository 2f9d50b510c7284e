#include "volumes/tiff_description.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "common/scalars.hpp"
#include "common/text.hpp"
#include "volumes/voxel_data.hpp"

namespace tandem::io {
namespace {

std::uint64_t count_or_one(std::string_view text) {
  return std::max<std::int64_t>(parse_number<std::int64_t>(trim(text)).value_or(1), 1);
}

double described_spacing(std::string_view text) { return spacing_or_one(parse_real(trim(text)).value_or(0)); }

// Lines such as "slices=30". A plain resolution is for printing, so only ImageJ's is taken as spacing.
TiffDescription from_imagej(const TiffPage& page) {
  TiffDescription stack{
      .order = "XYCZT",
      .spacing = {spacing_or_one(1.0 / page.x_resolution), spacing_or_one(1.0 / page.y_resolution), 1}};
  for (std::string_view rest = page.description; !rest.empty();) {
    const std::vector<std::string_view> field = split(take_line(rest), "=");
    if (field.size() != 2) continue;
    if (field[0] == "slices") stack.depth = count_or_one(field[1]);
    if (field[0] == "channels") stack.channels = count_or_one(field[1]);
    if (field[0] == "frames") stack.frames = count_or_one(field[1]);
    if (field[0] == "images") stack.run_length = count_or_one(field[1]);
    if (field[0] == "spacing") stack.spacing.z = described_spacing(field[1]);
  }
  return stack;
}

// The attributes of the first Pixels element. A document that is faulty further on still yields them.
TiffDescription from_ome(std::string_view xml) {
  pugi::xml_document document;
  document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
  const pugi::xml_node pixels = document.find_node(
      [](pugi::xml_node node) { return std::string_view(node.name()).ends_with("Pixels"); });
  const auto text = [&](const char* name) { return pixels.attribute(name).value(); };
  return {.depth = count_or_one(text("SizeZ")),
          .channels = count_or_one(text("SizeC")),
          .frames = count_or_one(text("SizeT")),
          .order = text("DimensionOrder"),
          .spacing = {described_spacing(text("PhysicalSizeX")), described_spacing(text("PhysicalSizeY")),
                      described_spacing(text("PhysicalSizeZ"))}};
}

// {"shape": [2, 30, 512, 512], "axes": "TZYX"}, with or without the axes.
TiffDescription from_tifffile(std::string text, bool has_samples) {
  // Python writes these among the user's own metadata, although JSON has no such numbers.
  for (const std::string_view number : {"NaN", "Infinity"}) boost::replace_all(text, number, "0");
  nlohmann::json json = nlohmann::json::parse(text, nullptr, false);
  if (!json.is_object() || !json["shape"].is_array()) return {};
  const nlohmann::json& shape = json["shape"];
  const std::size_t stacked = shape.size() - std::min<std::size_t>(shape.size(), has_samples ? 3 : 2);
  const std::string axes = json["axes"].is_string() ? json["axes"].get<std::string>().substr(0, stacked) : "";
  const bool is_named = axes.size() == stacked && axes.find('Z') != std::string::npos;
  TiffDescription stack;
  for (std::size_t i = stacked; i-- > 0 && stack.order.size() < 3;) {
    const char axis = is_named ? axes[i] : "ZTC"[stack.order.size()];
    stack.order += axis;
    const std::uint64_t length =
        shape[i].is_number_unsigned() && shape[i] != 0 ? shape[i].get<std::uint64_t>() : 1;
    if (axis == 'Z') stack.depth = length;
    if (axis == 'C') stack.channels = length;
    if (axis == 'T') stack.frames = length;
  }
  if (json["truncated"] == true) stack.run_length = stack.slice_count();
  return stack;
}

}  // namespace

std::uint64_t TiffDescription::slice_count() const {
  return saturating_product(saturating_product(depth, channels), frames);
}

TiffDescription describe_stack(const TiffPage& first) {
  if (first.description.starts_with("ImageJ=")) return from_imagej(first);
  if (first.description.starts_with('{')) return from_tifffile(first.description, first.channels > 1);
  return from_ome(first.description);
}

}  // namespace tandem::io
