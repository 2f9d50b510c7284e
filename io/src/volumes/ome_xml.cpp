#include "volumes/ome_xml.hpp"

#include <cmath>
#include <map>
#include <pugixml.hpp>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/units.hpp>
#include "volumes/tiff_description.hpp"

namespace tandem::io {
namespace {

using XmlNodes = std::vector<pugi::xml_node>;

// Each program chooses its own prefixes for OME's namespaces.
bool is_element(pugi::xml_node node, std::string_view name) {
  const std::string_view whole = node.name();
  return whole.substr(whole.find(':') + 1) == name;
}

XmlNodes children_named(pugi::xml_node parent, std::string_view name) {
  XmlNodes found;
  std::copy_if(parent.begin(), parent.end(), std::back_inserter(found),
               [&](pugi::xml_node node) { return is_element(node, name); });
  return found;
}

pugi::xml_node descendant_named(pugi::xml_node parent, std::string_view name) {
  return parent.find_node([&](pugi::xml_node node) { return is_element(node, name); });
}

void read_ome_placement(pugi::xml_node pixels, VolumeInfo& info) {
  const std::string micrometre = "\u00B5m";
  const pugi::xml_node plane = descendant_named(pixels, "Plane");
  std::array<std::string, 3> units;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = fmt::format("PhysicalSize{}", "XYZ"[axis]);
    const std::optional<double> size = parse_real(trim(pixels.attribute(name.c_str()).value()));
    info.spacing[axis] = spacing_or_one(size.value_or(0));
    if (size) units[axis] = pixels.attribute((name + "Unit").c_str()).as_string(micrometre.c_str());
  }
  info.size = glm::ivec3(2, 2, count_or_one(pixels.attribute("SizeZ").value()) > 1 ? 2 : 1);
  set_length_units(info, units);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = fmt::format("Position{}", "XYZ"[axis]);
    const std::optional<double> from = metres_in(plane.attribute((name + "Unit").c_str()).value());
    const std::optional<double> to = metres_in(info.length_unit);
    if (from && to)
      info.origin[axis] = parse_real(plane.attribute(name.c_str()).value()).value_or(0) * (*from / *to);
  }
}

// Bio-Formats stores a sixth axis within another, and says so in an annotation.
std::uint64_t modulo_length(pugi::xml_node modulo) {
  if (const std::size_t labels = children_named(modulo, "Label").size(); labels > 0) return labels;
  const auto number = [&](const char* name, double absent) {
    return parse_real(modulo.attribute(name).value()).value_or(absent);
  };
  const double steps = std::round((number("End", 0) - number("Start", 0)) / number("Step", 1));
  return steps > 0 && steps < 1e9 ? static_cast<std::uint64_t>(steps) + 1 : 1;
}

OmeRun read_ome_run(pugi::xml_node data, std::string_view own_uuid) {
  const pugi::xml_node uuid = descendant_named(data, "UUID");
  OmeRun run{.first_page = data.attribute("IFD").as_uint(),
             .first_plane = {data.attribute("FirstZ").as_uint(), data.attribute("FirstC").as_uint(),
                             data.attribute("FirstT").as_uint()}};
  // The UUID still finds a file that has been renamed.
  if (own_uuid.empty() || trim(uuid.child_value()) != own_uuid) run.file = uuid.attribute("FileName").value();
  if (!data.attribute("IFD").empty()) run.count = 1;
  for (const char* const name : {"NumPlanes", "PlaneCount"}) {
    if (!data.attribute(name).empty()) run.count = data.attribute(name).as_uint();
  }
  return run;
}

OmeImage read_ome_image(pugi::xml_node pixels, std::string_view own_uuid) {
  OmeImage image{.name = pixels.parent().attribute("Name").value()};
  const std::string order = pixels.attribute("DimensionOrder").value() + std::string("ZCT");
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::optional<Stack::Kind> kind = kind_of_axis(order[i]);
    if (!kind || order.find(order[i]) != i) continue;
    image.planes.axes.push_back(
        {*kind, count_or_one(pixels.attribute(fmt::format("Size{}", order[i]).c_str()).value())});
  }
  read_ome_placement(pixels, image.info);
  std::vector<std::string>& names = image.info.channel_names;
  for (const pugi::xml_node channel : children_named(pixels, "Channel"))
    names.emplace_back(channel.attribute("Name").value());
  if (std::ranges::all_of(names, &std::string::empty)) names.clear();
  for (const pugi::xml_node data : children_named(pixels, "TiffData"))
    image.runs.push_back(read_ome_run(data, own_uuid));
  return image;
}

}  // namespace

Stack without_samples(Stack planes, unsigned samples) {
  for (Stack::Axis& axis : planes.axes) {
    if (axis.kind == Stack::Kind::channel) axis.length = divide_up<std::uint64_t>(axis.length, samples);
  }
  return planes;
}

std::optional<OmeDocument> parse_ome_xml(const std::filesystem::path& path, std::string_view text) {
  if (!trim(text).starts_with('<')) return std::nullopt;
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  const pugi::xml_node root = document.document_element();
  if (is_element(root, "Pixels")) return OmeDocument{.images = {read_ome_image(root, "")}};
  if (!is_element(root, "OME")) return std::nullopt;
  if (!result)
    throw damaged_file(path, "its OME-XML is faulty at byte {} ({})", result.offset, result.description());

  std::map<std::string_view, std::array<std::uint64_t, 2>> modulos;
  for (const pugi::xml_node annotation : descendant_named(root, "StructuredAnnotations")) {
    modulos[annotation.attribute("ID").value()] = {
        modulo_length(descendant_named(annotation, "ModuloAlongZ")),
        modulo_length(descendant_named(annotation, "ModuloAlongT"))};
  }
  OmeDocument parsed{.metadata_file = descendant_named(root, "BinaryOnly").attribute("MetadataFile").value()};
  for (const pugi::xml_node node : children_named(root, "Image")) {
    OmeImage& image = parsed.images.emplace_back(
        read_ome_image(descendant_named(node, "Pixels"), root.attribute("UUID").value()));
    for (const pugi::xml_node reference : children_named(node, "AnnotationRef")) {
      const auto [of_z, of_time] = modulos[reference.attribute("ID").value()];
      image.within_z = std::max(image.within_z, of_z);
      image.within_time = std::max(image.within_time, of_time);
    }
  }
  return parsed;
}

}  // namespace tandem::io
