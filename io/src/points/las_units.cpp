// The units of a LAS file's axes, from its coordinate system, which it gives as GeoTIFF keys or as well-known
// text.

#include <cmath>

#include <tandem/io/detail/las_header.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

struct MapUnits {
  std::optional<bool> is_geographic;
  std::optional<double> metres_per_xy;
  std::optional<double> metres_per_z;
  std::optional<unsigned> projection_code;
};

std::optional<double> metres_in_epsg_unit(unsigned code) {
  switch (code) {
    case 9001: return 1;
    case 9002: return 0.3048;
    case 9003: return 1200.0 / 3937;
    default: return std::nullopt;
  }
}

// After a header of four numbers, each key has four: its name, where its value is, a count, and the value.
void read_geo_keys(std::string_view keys, MapUnits& units) {
  constexpr unsigned model_type = 1024;
  constexpr unsigned geographic_model = 2;
  constexpr unsigned projected_system = 3072;
  constexpr unsigned user_defined = 32767;
  constexpr unsigned linear_unit = 3076;
  constexpr unsigned vertical_unit = 4099;
  for (std::size_t at = 8; at + 8 <= keys.size(); at += 8) {
    const auto number = [&](std::size_t i) {
      return load<std::uint16_t>(&keys[at + 2 * i], std::endian::little);
    };
    if (number(1) != 0) continue;
    if (number(0) == model_type) units.is_geographic = number(3) == geographic_model;
    if (number(0) == projected_system && number(3) != 0 && number(3) < user_defined)
      units.projection_code = number(3);
    if (number(0) == linear_unit) units.metres_per_xy = metres_in_epsg_unit(number(3));
    if (number(0) == vertical_unit) units.metres_per_z = metres_in_epsg_unit(number(3));
  }
}

// A system's own unit comes after those of its parts, as in UNIT["foot",0.3048].
std::optional<double> last_unit_in(std::string_view system) {
  const std::size_t unit = system.rfind("unit[");
  if (unit == std::string_view::npos) return std::nullopt;
  const std::vector<std::string_view> words = split(system.substr(unit), ",]");
  const double metres = words.size() > 1 ? parse_real(trim(words[1])).value_or(0) : 0;
  return metres > 1e-6 && metres < 1e6 ? std::optional(metres) : std::nullopt;
}

// `system` starts at a keyword. Its own code stands directly within its brackets, as in
// AUTHORITY["EPSG","2994"].
std::optional<unsigned> epsg_code_of(std::string_view system) {
  int depth = 0;
  for (std::size_t at = 0; at < system.size(); ++at) {
    if (system[at] == ']' && --depth == 0) break;
    if (system[at] != '[' || ++depth != 2 || !system.substr(at).starts_with("[\"epsg\",")) continue;
    const std::size_t digits = std::min(system.find_first_of("0123456789", at), system.size());
    return parse_number<unsigned>(
        system.substr(digits, system.find_first_not_of("0123456789", digits) - digits));
  }
  return std::nullopt;
}

void read_well_known_text(std::string_view record, MapUnits& units) {
  const std::string text = to_lower(record);
  const std::size_t vertical =
      std::min({text.find("vert_cs["), text.find("vertcs["), text.find("vertcrs["), text.size()});
  const std::string_view horizontal = std::string_view(text).substr(0, vertical);
  const auto has = [&](std::string_view word) { return horizontal.find(word) != std::string_view::npos; };
  if (has("projcs[") || has("projcrs[")) {
    units.is_geographic = false;
    units.metres_per_xy = last_unit_in(horizontal);
    units.projection_code =
        epsg_code_of(horizontal.substr(std::min(text.find("projcs["), text.find("projcrs["))));
  } else if (has("geogcs[") || has("geogcrs[") || has("cs[ellipsoidal")) {
    units.is_geographic = true;
  }
  if (vertical < text.size()) units.metres_per_z = last_unit_in(std::string_view(text).substr(vertical));
}

// The points do not depend on these records, so the search just stops at one that does not fit.
template <class Length>
void read_projection_records(const File& file, Bytes offset, Bytes end, std::uint32_t count,
                             MapUnits& units) {
  constexpr Bytes header_size = 52 + sizeof(Length);
  constexpr std::uint32_t most_records = 1024;
  for (std::uint32_t i = 0; i < std::min(count, most_records); ++i) {
    if (saturating_sum(offset, header_size) > std::min(end, file.size())) return;
    const std::string header = file.read_some(offset, header_size);
    const auto id = load<std::uint16_t>(&header[18], std::endian::little);
    const Bytes length = load<Length>(&header[20], std::endian::little);
    offset += header_size;
    if (header.substr(2).starts_with("LASF_Projection") && length <= 64 * kib) {
      if (id == 34735) read_geo_keys(file.read_some(offset, length), units);
      if (id == 2112) read_well_known_text(file.read_some(offset, length), units);
    }
    offset = saturating_sum(offset, length);
  }
}

}  // namespace

PointSourceInfo las_info(const File& file, const LasHeader& header) {
  PointSourceInfo info{.name = file.path().string(), .length = header.count, .z_is_up = true};
  for (const BinaryField& field : las_fields(header)) note_role(field.role, info);
  MapUnits units;
  read_projection_records<std::uint16_t>(file, header.size, header.points_offset, header.record_count, units);
  read_projection_records<std::uint64_t>(file, header.extended_records_offset, file.size(),
                                         header.extended_record_count, units);
  info.is_geographic = units.is_geographic;
  info.metres_per_z = units.metres_per_z.value_or(1);
  if (units.metres_per_z && units.metres_per_xy) info.metres_per_xy = glm::dvec2(*units.metres_per_xy);
  if (!units.metres_per_z) info.metres_per_x = units.metres_per_xy;
  info.projection_code = units.projection_code;
  return info;
}

}  // namespace tandem::io
