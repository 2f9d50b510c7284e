#include "arrays/catalog.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include <tandem/core/detail/text.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::formats {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArrayMember, name, type, order, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CatalogEntry, name, shape, element_size, members, dimensions, numbers,
                                   texts, floats, strides, offset)

// Unlike JSON, CBOR keeps NaN, and names that are not UTF-8.
std::string entries_to_bytes(const std::vector<CatalogEntry>& entries) {
  std::string bytes;
  nlohmann::json::to_cbor(entries, bytes);
  return bytes;
}

std::vector<CatalogEntry> entries_from_bytes(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<std::vector<CatalogEntry>>();
}

std::optional<double> CatalogEntry::number(const std::string& attribute) const {
  const auto found = numbers.find(attribute);
  // Some writers give numbers as text.
  if (found == numbers.end() || found->second.empty()) return io::parse_real(text(attribute));
  return found->second.front();
}

std::string CatalogEntry::text(const std::string& attribute) const {
  const auto found = texts.find(attribute);
  return found == texts.end() ? "" : std::string(trim(found->second));
}

std::string_view last_name(std::string_view name) { return name.substr(name.rfind('/') + 1); }

OpenArray Catalog::open(const CatalogEntry& entry) const {
  if (entry.strides.empty()) return open_packed(entry);
  const VolumeIdentity::File source(path);
  return {array_in_file(std::make_shared<io::File>(path), entry.offset, entry.shape, entry.strides,
                        entry.element_size),
          {.name = source.path.string(), .part = entry.name, .files = {source}}};
}

const CatalogEntry* Catalog::find(std::string_view name) const {
  const auto found = std::ranges::find(entries, name, &CatalogEntry::name);
  return found == entries.end() ? nullptr : &*found;
}

Packing::Packing(const std::filesystem::path& path, const CatalogEntry& entry, ScalarType stored)
    : type(stored),
      slope(entry.number("scale_factor").value_or(1)),
      intercept(entry.number("add_offset").value_or(0)) {
  if (!std::isnormal(slope) || !std::isfinite(intercept))
    throw io::damaged_file(path, "'{}' has no usable scale_factor or add_offset",
                           io::short_excerpt(entry.name));
  // Classic NetCDF has only signed integers, for its attributes too.
  double wrap = 0;
  if (to_lower(entry.text("_Unsigned")) == "true" && to_string(stored).starts_with("int")) {
    type = *io::parse_scalar_type(fmt::format("u{}", to_string(stored)));
    wrap = std::exp2(8.0 * static_cast<double>(size_of(stored)));
  }
  const auto numbers_of = [&](const std::string& attribute) {
    std::vector<double> values;
    if (const std::optional<double> first = entry.number(attribute))
      values = entry.numbers.contains(attribute) ? entry.numbers.at(attribute) : std::vector{*first};
    for (double& value : values) value += value < 0 ? wrap : 0;
    return values;
  };
  for (const char* const attribute : {"_FillValue", "missing_value"}) {
    for (const double number : numbers_of(attribute)) {
      const std::optional<double> mark = io::nearest_stored(number, type, false);
      if (mark && std::ranges::count(missing, *mark) == 0) missing.push_back(*mark);
    }
  }
  const std::vector<double> range = numbers_of("valid_range");
  // The limits of packed integers should be packed too. Those that are floats, as NCEP writes them, are
  // values.
  const bool is_packed = !to_string(type).starts_with("float") && (slope != 1 || intercept != 0);
  least_valid = -std::numeric_limits<double>::infinity();
  greatest_valid = std::numeric_limits<double>::infinity();
  for (const std::size_t end : {0, 1}) {
    const std::string attribute = range.size() == 2 ? "valid_range" : end == 0 ? "valid_min" : "valid_max";
    const std::vector<double> given = numbers_of(attribute);
    if (given.empty()) continue;
    const bool is_value = is_packed && entry.floats.contains(attribute);
    const double number = given[range.size() == 2 ? end : 0];
    double& limit = (end == 0) == (!is_value || slope > 0) ? least_valid : greatest_valid;
    limit = io::nearest_stored(is_value ? std::round((number - intercept) / slope) : number, type, false)
                .value_or(limit);
  }
}

double Packing::value_of(double number) const {
  const bool is_missing =
      number < least_valid || number > greatest_valid || std::ranges::count(missing, number) > 0;
  return is_missing ? std::numeric_limits<double>::quiet_NaN() : number * slope + intercept;
}

}  // namespace tandem::formats
