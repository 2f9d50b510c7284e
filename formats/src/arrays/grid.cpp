// An array as a volume: what its axes mean, and where its coordinates place it. Names and attributes are
// those of the CF conventions.

#include <fmt/ranges.h>

#include <algorithm>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/units.hpp>
#include <tandem/io/detail/voxel_box.hpp>

#include "arrays/array_volume.hpp"
#include "arrays/catalog.hpp"
#include "arrays/stretched_volume.hpp"

namespace tandem::formats {
namespace {

constexpr std::array<std::string_view, 5> axis_titles = {"x", "y", "z", "channel", "time"};

// For each AxisRole, the names of dimensions and the standard names of coordinates.
constexpr std::array<std::string_view, 5> axis_names = {
    "x|nx|lon|longitude|rlon|west_east|grid_longitude|projection_x_coordinate",
    "y|ny|lat|latitude|rlat|south_north|grid_latitude|projection_y_coordinate",
    "z|nz|lev|level|levels|plev|pressure_level|depth|height|altitude|bottom_top|air_pressure",
    "c|channel|channels|band|bands|component|components|rgb|number|member|ensemble|realization|expver",
    "t|nt|time|times|valid_time|time_counter|ocean_time|step|timestep|frame|date|day|month|year|forecast_"
    "period"};

const CatalogEntry* coordinates_of(const Catalog& catalog, const CatalogEntry& entry, std::size_t axis) {
  const CatalogEntry* const found =
      entry.dimensions[axis].empty() ? nullptr : catalog.find(entry.dimensions[axis]);
  return found != nullptr && found->is_plain() && found->shape == Extents{entry.shape[axis]} ? found
                                                                                             : nullptr;
}

std::optional<AxisRole> role_by_name(std::string_view name) {
  for (std::size_t role = 0; role < axis_names.size(); ++role) {
    if (!name.empty() && io::is_one_of(to_lower(name), axis_names[role])) return static_cast<AxisRole>(role);
  }
  return std::nullopt;
}

std::optional<AxisRole> declared_role(std::string_view dimension, const CatalogEntry* coordinates) {
  if (coordinates != nullptr) {
    const std::string unit = to_lower(coordinates->text("units"));
    for (const char* const attribute : {"axis", "standard_name"}) {
      if (const std::optional<AxisRole> role = role_by_name(coordinates->text(attribute))) return role;
    }
    if (unit.find(" since ") != std::string::npos || io::is_one_of(unit, "s|seconds|minutes|hours|days"))
      return AxisRole::time;
    if (io::is_one_of(unit, "degrees_east|degree_east|degrees_e|degree_e")) return AxisRole::x;
    if (io::is_one_of(unit, "degrees_north|degree_north|degrees_n|degree_n")) return AxisRole::y;
    if (!coordinates->text("positive").empty()) return AxisRole::z;
  }
  return role_by_name(last_name(dimension));
}

// Axes that declare no role take the unused ones, from the fastest: x, y, z, and then time.
std::vector<AxisRole> roles_of(const Catalog& catalog, const CatalogEntry& entry, VolumeInfo& info) {
  const std::size_t rank = entry.shape.size();
  std::vector<std::optional<AxisRole>> roles(rank);
  const auto is_taken = [&](AxisRole role) { return std::ranges::count(roles, std::optional(role)) > 0; };
  std::vector<std::size_t> undeclared;
  for (std::size_t axis = rank; axis-- > 0;) {
    const std::optional<AxisRole> role =
        declared_role(entry.dimensions[axis], coordinates_of(catalog, entry, axis));
    if (role && (role > AxisRole::z || !is_taken(*role))) roles[axis] = role;
    if (!roles[axis]) undeclared.push_back(axis);
  }
  std::vector<AxisRole> unused = {AxisRole::x, AxisRole::y, AxisRole::z};
  std::erase_if(unused, is_taken);
  if (undeclared.size() > unused.size() && !is_taken(AxisRole::channel)) {
    if (!roles.back() && entry.shape.back() <= 4) {
      unused.insert(unused.begin(), AxisRole::channel);
    } else if (undeclared.size() > unused.size() + 1 || is_taken(AxisRole::time)) {
      unused.push_back(AxisRole::channel);
    }
  }
  unused.resize(undeclared.size(), AxisRole::time);
  for (std::size_t i = 0; i < undeclared.size(); ++i) roles[undeclared[i]] = unused[i];

  std::vector<AxisRole> all(rank);
  std::vector<std::string_view> titles(rank);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    all[axis] = *roles[axis];
    titles[axis] = axis_titles[static_cast<int>(all[axis])];
  }
  if (!undeclared.empty() && (rank > 3 || undeclared.size() < rank)) {
    info.notes.push_back(
        fmt::format("The file does not say what each axis of '{}' means. Its shape ({}) is taken as ({}).",
                    io::short_excerpt(entry.name), fmt::join(entry.shape, ", "), fmt::join(titles, ", ")));
  }
  return all;
}

std::vector<double> values_of(const Catalog& catalog, const CatalogEntry& list) {
  const ArrayMember& member = list.members[0];
  const Packing packing(catalog.path, list, member.type);
  const ByteBuffer bytes(element_count(list.shape) * list.element_size);
  catalog.open(list).array->read({Extents(list.shape.size(), 0), list.shape}, bytes.data(),
                                 packed_strides(list.shape, list.element_size));
  std::vector<double> values;
  for (std::size_t at = 0; at < bytes.size(); at += list.element_size)
    values.push_back(io::load_number(bytes.data() + at, packing.type, member.order) * packing.slope +
                     packing.intercept);
  return values;
}

// A map that crosses the meridian where its longitudes start again, at 0 or at 180, goes on beyond it.
void unwrap_longitudes(std::vector<double>& longitudes) {
  for (std::size_t i = 1; i < longitudes.size(); ++i) {
    const double step = longitudes[i] - longitudes[i - 1];
    if (std::abs(step) > 270 && longitudes.size() > 2) longitudes[i] -= std::copysign(360.0, step);
  }
}

// Sets the spacing, the origin and the direction of one axis. Returns whether its coordinates are evenly
// spaced.
bool place_axis(int axis, std::vector<double> coordinates, bool grows_downward, VolumeInfo& info) {
  if (grows_downward) std::ranges::transform(coordinates, coordinates.begin(), std::negate());
  if (std::isfinite(coordinates[0])) info.origin[axis] = coordinates[0];
  if (coordinates.size() == 1) return true;
  const double step = (coordinates.back() - coordinates[0]) / static_cast<double>(coordinates.size() - 1);
  info.spacing[axis] = io::spacing_or_one(step);
  if (step < 0) info.directions[axis][axis] = -1;
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    const double error = std::abs(coordinates[i] - coordinates[0] - step * static_cast<double>(i));
    if (std::isnan(error) || error >= std::abs(step) / 4) return false;
  }
  return true;
}

// Returns how the axes with uneven coordinates are to be resampled.
std::array<LayerMap, 3> place_by_coordinates(const Catalog& catalog, const CatalogEntry& entry,
                                             const std::vector<AxisRole>& roles, VolumeInfo& info) {
  std::array<std::string, 3> units;
  std::array<bool, 3> is_even = {true, true, true};
  std::array<std::vector<double>, 3> places;
  bool is_placed = false;
  for (std::size_t axis = 0; axis < roles.size(); ++axis) {
    const CatalogEntry* const coordinates = coordinates_of(catalog, entry, axis);
    if (coordinates == nullptr || roles[axis] > AxisRole::z) continue;
    const int index = static_cast<int>(roles[axis]);
    units[index] = coordinates->text("units");
    const std::string unit = to_lower(units[index]);
    if (unit.starts_with("degree")) units[index] = "degrees";
    const bool is_pressure = io::is_one_of(unit, "pa|hpa|kpa|bar|dbar|mb|mbar|millibar|millibars");
    const bool grows_downward =
        index == 2 && (to_lower(coordinates->text("positive")) == "down" || is_pressure);
    places[index] = values_of(catalog, *coordinates);
    if (index == 0 && units[0] == "degrees") unwrap_longitudes(places[0]);
    is_even[index] = place_axis(index, places[index], grows_downward, info);
    is_placed = true;
  }
  // Levels in metres over a map in degrees have no true scale, so uneven ones are simply drawn as cubes. A
  // single level is as thick as a cell is wide.
  const bool has_own_scale = units[2] != units[0] && (!io::metres_in(units[0]) || !io::metres_in(units[2]));
  const bool is_drawn_as_cubes = is_placed && (info.size.z == 1 || (!is_even[2] && has_own_scale));
  if (is_drawn_as_cubes && has_own_scale) units[2].clear();
  io::set_length_units(info, units);
  if (is_drawn_as_cubes) info.spacing.z = info.spacing.x;
  // Such levels are only counted, so the map's unit would be wrong for their heights.
  if (is_drawn_as_cubes && info.size.z > 1) info.length_unit.clear();
  // Resampling may make a volume 16 times larger, or a small one up to 256 voxels each way.
  double growth = std::max(16.0, 256.0 * 256 * 256 / static_cast<double>(voxel_count(info.size)));
  std::array<LayerMap, 3> maps;
  for (int axis = 3; axis-- > 0;) {
    if (is_even[axis]) continue;
    const double layers = info.size[axis];
    if (axis != 2 || !is_drawn_as_cubes)
      maps[axis] = even_layers(places[axis], std::min(layers * growth, 1e6)).value_or(LayerMap());
    if (maps[axis].empty()) {
      info.notes.push_back(
          fmt::format("The file has uneven steps along {}. They are drawn evenly, {:g} apart.", "xyz"[axis],
                      info.spacing[axis]));
      continue;
    }
    growth *= layers / static_cast<double>(maps[axis].size());
    info.notes.push_back(
        fmt::format("The file has uneven steps along {}. Its {} layers are resampled to {} even ones, each a "
                    "copy of the nearest.",
                    "xyz"[axis], layers, maps[axis].size()));
  }
  return maps;
}

// Such a grid has a longitude and a latitude for each cell, in arrays that its attribute names.
void note_curved_grid(const Catalog& catalog, const CatalogEntry& entry, VolumeInfo& info) {
  const std::string attribute = entry.text("coordinates");
  const std::vector<std::string_view> names = split_words(attribute);
  const auto places_cells = [&](const CatalogEntry& other) {
    return other.shape.size() >= 2 && std::ranges::count(names, last_name(other.name)) > 0;
  };
  if (std::ranges::none_of(catalog.entries, places_cells)) return;
  info.notes.emplace_back(
      "The file gives each cell coordinates of its own, as for a curved grid. They are not used: the cells "
      "are drawn in straight rows and columns.");
}

// Fiji and ilastik give the size of a voxel in this attribute, with z first.
void place_by_voxel_size(const CatalogEntry& entry, VolumeInfo& info) {
  const auto found = entry.numbers.find("element_size_um");
  if (found == entry.numbers.end() || found->second.size() > 3) return;
  int axis = static_cast<int>(found->second.size());
  for (const double step : found->second) info.spacing[--axis] = io::spacing_or_one(step);
  info.length_unit = "\u00B5m";
}

// ITK keeps an image's geometry in small arrays beside its voxels.
void place_itk_image(const Catalog& catalog, const CatalogEntry& entry, VolumeInfo& info) {
  if (last_name(entry.name) != "VoxelData") return;
  const std::string group = entry.name.substr(0, entry.name.rfind('/') + 1);
  const auto values_beside = [&](const char* name, const Extents& shape) {
    const CatalogEntry* const found = catalog.find(group + name);
    std::vector<double> values;
    if (found != nullptr && found->is_plain() && found->shape == shape) values = values_of(catalog, *found);
    if (std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return values;
    throw io::damaged_file(catalog.path, "its '{}' is not finite", name);
  };
  // An image of vectors has one axis more than its space.
  for (const std::uint64_t axes : {entry.shape.size(), entry.shape.size() - 1}) {
    if (const std::vector<double> spacing = values_beside("Spacing", {axes}); !spacing.empty())
      io::place_as_itk_does(info, axes, spacing, values_beside("Origin", {axes}),
                            values_beside("Directions", {axes, axes}));
  }
}

void name_labels(const CatalogEntry& entry, VolumeInfo& info) {
  const auto values = entry.numbers.find("flag_values");
  if (values == entry.numbers.end()) return;
  info.is_labels = true;
  const std::string meanings = entry.text("flag_meanings");
  const std::vector<std::string_view> names = split_words(meanings);
  for (std::size_t i = 0; i < std::min(names.size(), values->second.size()); ++i) {
    if (std::abs(values->second[i]) < 1e18) info.label_names[std::llround(values->second[i])] = names[i];
  }
}

}  // namespace

io::SharedVolume open_grid(const Catalog& catalog, const CatalogEntry& entry, VolumeInfo info) {
  const Packing packing(catalog.path, entry, entry.members[0].type);
  info.type = packing.type;
  info.slope = packing.slope;
  info.intercept = packing.intercept;
  info.missing = packing.missing;
  info.value_unit = entry.text("units");
  name_labels(entry, info);

  OpenArray opened = catalog.open(entry);
  ArrayVolumeLayout layout{.levels = {opened.array},
                           .roles = roles_of(catalog, entry, info),
                           .order = entry.members[0].order,
                           .least_valid = packing.least_valid,
                           .greatest_valid = packing.greatest_valid};
  set_extents(info, layout);
  place_by_voxel_size(entry, info);
  place_itk_image(catalog, entry, info);
  note_curved_grid(catalog, entry, info);
  std::array<LayerMap, 3> maps = place_by_coordinates(catalog, entry, layout.roles, info);
  return stretched_volume(open_array_volume(std::move(info), std::move(opened.identity), std::move(layout)),
                          std::move(maps));
}

}  // namespace tandem::formats
