// OME-Zarr, or NGFF, up to version 0.5.

#include "zarr/ome_image.hpp"

#include <algorithm>

#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/units.hpp>

#include "arrays/array_volume.hpp"
#include "zarr/zarr_chunks.hpp"

namespace tandem::formats {
namespace {

using Json = nlohmann::json;

struct OmeAxes {
  std::vector<AxisRole> roles;
  std::array<std::string, 3> units;
};

// Axes of space go by their names, and otherwise the fastest is x. Before version 0.3 the axes are always
// tczyx.
OmeAxes read_axes(const std::filesystem::path& folder, const Json& multiscale, std::size_t rank) {
  Json axes = multiscale.value("axes", Json{"t", "c", "z", "y", "x"});
  while (!multiscale.contains("axes") && axes.size() > rank) axes.erase(0);
  if (!axes.is_array() || axes.size() != rank)
    throw io::damaged_file(folder, "it names {} axes, and its array has {}", axes.size(), rank);
  for (Json& axis : axes) {
    if (axis.is_string()) axis = {{"name", axis}};
  }
  const auto text_of = [](const Json& axis, const char* key) {
    return axis.value(key, Json()).is_null() ? "" : axis.at(key).get<std::string>();
  };
  std::string unused = "xyz";
  std::string names;
  for (const Json& axis : axes) {
    const std::string name = to_lower(text_of(axis, "name"));
    const bool is_new_letter = name.size() == 1 && unused.find(name) != std::string::npos;
    names += is_new_letter                                    ? name[0]
             : text_of(axis, "type") == "space"               ? '?'
             : text_of(axis, "type") == "time" || name == "t" ? 't'
                                                              : 'c';
    if (is_new_letter) std::erase(unused, name[0]);
  }
  OmeAxes found{.roles = std::vector<AxisRole>(rank)};
  for (std::size_t axis = rank; axis-- > 0;) {
    if (names[axis] == '?') {
      if (unused.empty()) throw io::damaged_file(folder, "it has more than three axes of space");
      names[axis] = unused[0];
      unused.erase(0, 1);
    }
    const std::size_t role = std::string_view("xyzct").find(names[axis]);
    found.roles[axis] = static_cast<AxisRole>(role);
    if (role < 3) found.units[role] = text_of(axes[axis], "unit");
  }
  return found;
}

// A level's own transforms apply first, and then those of the whole image.
void apply_transforms(const Json& owner, const std::vector<AxisRole>& roles, VolumeInfo& info) {
  for (const Json& transform : owner.value("coordinateTransformations", Json())) {
    const auto type = transform.at("type").get<std::string>();
    if (type == "identity") continue;
    if (!io::is_one_of(type, "scale|translation") || transform.at(type).size() != roles.size()) {
      throw io::format_error(
          info.name,
          "has a transform that is no scale or translation of its {} axes. Save it as OME-Zarr 0.5.",
          roles.size());
    }
    for (std::size_t axis = 0; axis < roles.size(); ++axis) {
      if (roles[axis] > AxisRole::z) continue;
      const int index = static_cast<int>(roles[axis]);
      const auto number = transform.at(type).at(axis).get<double>();
      info.origin[index] = type == "scale" ? info.origin[index] * number : info.origin[index] + number;
      if (type == "scale") info.spacing[index] *= std::abs(number);
      if (type == "scale" && number < 0) info.directions[index] *= -1.0;
    }
  }
}

void name_channels_and_labels(const ZarrNode& group, VolumeInfo& info) {
  const Json& attributes = group.attributes;
  for (const Json& channel : attributes.value(Json::json_pointer("/omero/channels"), Json()))
    info.channel_names.push_back(
        channel.contains("label") && channel["label"].is_string() ? channel["label"].get<std::string>() : "");
  if (info.channel_names.size() != info.channels) info.channel_names.clear();

  info.is_labels = attributes.contains("image-label") || group.folder.parent_path().filename() == "labels";
  for (const Json& label : attributes.value(Json::json_pointer("/image-label/properties"), Json())) {
    for (const char* const key : {"class", "label", "name"}) {
      if (label.contains(key) && label[key].is_string() && label.at("label-value").is_number_integer())
        info.label_names[label["label-value"].get<std::int64_t>()] = label[key].get<std::string>();
    }
  }
}

}  // namespace

std::vector<OmeImage> ome_images_of(ZarrNode group) {
  if (group.attributes.contains("ome")) group.attributes = Json(std::move(group.attributes["ome"]));
  const auto shared = std::make_shared<const ZarrNode>(std::move(group));
  std::vector<OmeImage> images;
  if (!shared->attributes.contains("multiscales")) return images;
  interpret_metadata(shared->folder, [&] {
    for (const Json& multiscale : shared->attributes["multiscales"].get_ref<const Json::array_t&>()) {
      OmeImage image{shared, images.size()};
      for (const Json& level : multiscale.at("datasets").get_ref<const Json::array_t&>()) {
        const std::filesystem::path path = level.at("path").get<std::string>();
        if (path.empty() || path.has_root_path() || std::ranges::count(path, "..") > 0)
          throw io::damaged_file(shared->folder, "its level '{}' does not lie within it",
                                 io::short_excerpt(path.string()));
        image.levels.push_back((shared->name / path).generic_string());
      }
      if (image.levels.empty()) throw io::damaged_file(shared->folder, "it lists no level");
      images.push_back(std::move(image));
    }
  });
  return images;
}

io::SharedVolume open_ome_image(const OmeImage& image, std::size_t first_level, VolumeInfo info) {
  info.rows_run_down = true;
  const ZarrNode& group = *image.group;
  ArrayVolumeLayout layout;
  VolumeIdentity identity;
  interpret_metadata(group.folder, [&] {
    const Json& multiscale = group.attributes.at("multiscales").at(image.index);
    const Json& levels = multiscale.at("datasets");
    for (std::size_t level = first_level; level < levels.size(); ++level) {
      const auto path = levels[level].at("path").get<std::string>();
      const std::optional<ZarrNode> node = read_zarr_node(group.folder / path, path);
      const bool is_there = node && !node->array.is_null();
      // People copy only the levels that they need. The coarser ones can be computed.
      if (!is_there && level > first_level) break;
      if (!is_there) throw io::cut_file(group.folder, "its level '{}' is not there", io::short_excerpt(path));
      const ZarrArray array = describe_zarr_array(*node);
      if (level > first_level && (array.type != info.type || array.order != layout.order ||
                                  array.grid.shape.size() != layout.levels[0]->shape().size()))
        break;
      OpenArray opened = open_zarr_array(array);
      layout.levels.push_back(opened.array);
      layout.order = array.order;
      info.type = array.type;
      if (level == first_level) identity = std::move(opened.identity);
      if (level > first_level) identity.version += ' ' + opened.identity.version;
    }
    const OmeAxes axes = read_axes(group.folder, multiscale, layout.levels[0]->shape().size());
    layout.roles = axes.roles;
    set_extents(info, layout);
    apply_transforms(levels[first_level], axes.roles, info);
    apply_transforms(multiscale, axes.roles, info);
    // A plane is as thick as a pixel is wide.
    if (std::ranges::count(axes.roles, AxisRole::z) == 0) info.spacing.z = info.spacing.x;
    io::set_length_units(info, axes.units);
    name_channels_and_labels(group, info);
  });
  return open_array_volume(std::move(info), std::move(identity), std::move(layout));
}

}  // namespace tandem::formats
