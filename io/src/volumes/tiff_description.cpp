#include "volumes/tiff_description.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <set>
#include <utility>

#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

std::uint64_t count_or_one(std::string_view text) {
  return std::max<std::int64_t>(parse_number<std::int64_t>(trim(text)).value_or(1), 1);
}

std::optional<Stack::Kind> kind_of_axis(char letter) {
  const std::size_t kind = std::string_view("ZCT").find(letter);
  return kind == std::string_view::npos ? std::nullopt : std::optional(static_cast<Stack::Kind>(kind));
}

double described_spacing(std::string_view text) { return spacing_or_one(parse_real(trim(text)).value_or(0)); }

// ImageJ writes lines such as "slices=30". Other programs set a resolution only for printing, so only
// ImageJ's is taken as a spacing.
TiffDescription from_imagej(const TiffPage& page) {
  std::map<std::string_view, std::string_view> fields;
  for (std::string_view rest = page.description; !rest.empty();) {
    const std::vector<std::string_view> field = split(take_line(rest), "=");
    if (field.size() == 2) fields[field[0]] = trim(field[1]);
  }
  const auto shares_unit = [&](const char* name) {
    return fields[name].empty() || fields[name] == fields["unit"];
  };
  return {.pages = {{{Stack::Kind::channel, count_or_one(fields["channels"])},
                     {Stack::Kind::z, count_or_one(fields["slices"])},
                     {Stack::Kind::time, count_or_one(fields["frames"])}}},
          .run_length = count_or_one(fields["images"]),
          .spacing = {spacing_or_one(1.0 / page.x_resolution), spacing_or_one(1.0 / page.y_resolution),
                      described_spacing(fields["spacing"])},
          .length_unit = std::string(shares_unit("yunit") && shares_unit("zunit") ? fields["unit"] : "")};
}

// OME gives the attributes of the first Pixels element. A document that is faulty further on still has them.
TiffDescription from_ome(const TiffPage& page) {
  pugi::xml_document document;
  document.load_buffer(page.description.data(), page.description.size(), pugi::parse_default,
                       pugi::encoding_utf8);
  const pugi::xml_node pixels = document.find_node(
      [](pugi::xml_node node) { return std::string_view(node.name()).ends_with("Pixels"); });
  const auto attribute = [&](const std::string& name) { return pixels.attribute(name.c_str()); };
  TiffDescription stack;
  const std::string order = attribute("DimensionOrder").value() + std::string("ZCT");
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::optional<Stack::Kind> kind = kind_of_axis(order[i]);
    if (!kind || order.find(order[i]) != i) continue;
    const std::uint64_t length = count_or_one(attribute(std::string("Size") + order[i]).value());
    // SizeC also counts the samples within a page, such as red, green and blue.
    const std::uint64_t samples = kind == Stack::Kind::channel ? page.channels : 1;
    stack.pages.axes.push_back({*kind, divide_up(length, samples)});
  }
  std::set<std::string> units;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = std::string("PhysicalSize") + "XYZ"[axis];
    stack.spacing[axis] = described_spacing(attribute(name).value());
    if (!attribute(name).empty())
      units.insert(attribute(name + "Unit").as_string("\xC2\xB5m"));  // Micrometres.
  }
  if (units.size() == 1) stack.length_unit = *units.begin();
  return stack;
}

// tifffile writes {"shape": [2, 30, 512, 512], "axes": "TZYX"}, with or without the axes.
TiffDescription from_tifffile(std::string text, bool has_samples) {
  // Python writes these among the user's own metadata, although JSON has no such numbers.
  for (const std::string_view number : {"NaN", "Infinity"}) boost::replace_all(text, number, "0");
  nlohmann::json json = nlohmann::json::parse(text, nullptr, false);
  if (!json.is_object() || !json["shape"].is_array()) return {};
  const nlohmann::json& shape = json["shape"];
  const std::size_t stacked = shape.size() - std::min<std::size_t>(shape.size(), has_samples ? 3 : 2);
  const std::string axes = json["axes"].is_string() ? json["axes"].get<std::string>().substr(0, stacked) : "";
  const bool is_named = axes.size() == stacked;
  // The fastest axis of no known kind is z, unless another is named so. The others are taken for time.
  bool has_z = is_named && axes.find('Z') != std::string::npos;
  TiffDescription stack;
  for (std::size_t i = stacked; i-- > 0;) {
    std::optional<Stack::Kind> kind = is_named ? kind_of_axis(axes[i]) : std::nullopt;
    if (!kind) kind = std::exchange(has_z, true) ? Stack::Kind::time : Stack::Kind::z;
    stack.pages.axes.push_back(
        {*kind, shape[i].is_number_unsigned() && shape[i] != 0 ? shape[i].get<std::uint64_t>() : 1});
  }
  if (json["truncated"] == true) stack.run_length = stack.pages.count();
  return stack;
}

}  // namespace

TiffDescription describe_stack(const TiffPage& first) {
  if (first.description.starts_with("ImageJ=")) return from_imagej(first);
  if (first.description.starts_with('{')) return from_tifffile(first.description, first.channels > 1);
  return from_ome(first);
}

}  // namespace tandem::io
