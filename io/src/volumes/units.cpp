#include <tandem/io/detail/units.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

struct NamedLength {
  std::string_view names;
  double metres;
};

// The symbols of the SI's prefixes, in which letter case matters, and their names.
constexpr auto length_prefixes = std::to_array<NamedLength>({{"y|yocto", 1e-24},
                                                             {"z|zepto", 1e-21},
                                                             {"a|atto", 1e-18},
                                                             {"f|femto", 1e-15},
                                                             {"p|pico", 1e-12},
                                                             {"n|nano", 1e-9},
                                                             {"u|\u00B5|\u03BC|micro", 1e-6},
                                                             {"m|milli", 1e-3},
                                                             {"c|centi", 1e-2},
                                                             {"d|deci", 1e-1},
                                                             {"da|deca", 1e1},
                                                             {"h|hecto", 1e2},
                                                             {"k|kilo", 1e3},
                                                             {"M|mega", 1e6},
                                                             {"G|giga", 1e9},
                                                             {"T|tera", 1e12},
                                                             {"P|peta", 1e15},
                                                             {"E|exa", 1e18},
                                                             {"Z|zetta", 1e21},
                                                             {"Y|yotta", 1e24}});

constexpr auto other_lengths = std::to_array<NamedLength>(
    {{"micron|microns", 1e-6},
     {"a|\u00C5|\u212B|\u00E5|angstrom|angstroms|\u00E5ngstr\u00F6m|\u00C5ngstr\u00F6m", 1e-10},
     {"thou", 0.0254e-3},
     {"pt", 0.0254 / 72},
     {"li", 0.0254 / 12},
     {"in|inch|inches", 0.0254},
     {"ft|foot|feet", 0.3048},
     {"ftUS|ftus", 1200.0 / 3937},
     {"yd|yard|yards", 0.9144},
     {"mi|mile|miles", 1609.344},
     {"ua|au", 149597870700.0},
     {"ly", 9460730472580800.0},
     {"pc|parsec", 3.0856775814913673e16}});

std::optional<double> look_up_length(std::span<const NamedLength> table, std::string_view name) {
  const auto found =
      std::ranges::find_if(table, [&](const NamedLength& row) { return is_one_of(name, row.names); });
  return found == table.end() ? std::nullopt : std::optional(found->metres);
}

// The ratio of two powers of ten is inexact in binary, and would turn a spacing of 1 into 0.9999999999999999.
double without_rounding_noise(double value) {
  return parse_real(fmt::format("{:.15g}", value)).value_or(value);
}

class ConvertedVolume final : public VolumeSource {
 public:
  ConvertedVolume(VolumeInfo info, std::shared_ptr<const VolumeSource> source)
      : VolumeSource(std::move(info), source->identity()), source_(std::move(source)) {}

 private:
  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    source_->read(region, voxels);
  }

  std::shared_ptr<const VolumeSource> source_;
};

}  // namespace

std::optional<double> metres_in(std::string_view unit) {
  unit = trim(unit);
  const std::string lower = to_lower(unit);
  if (const std::optional<double> metres = look_up_length(other_lengths, lower)) return metres;
  for (const std::string_view metre : {"m", "meter", "metre", "meters", "metres"}) {
    if (!lower.ends_with(metre)) continue;
    const std::string_view prefix =
        (unit.ends_with('m') ? unit : std::string_view(lower)).substr(0, unit.size() - metre.size());
    return prefix.empty() ? 1 : look_up_length(length_prefixes, prefix);
  }
  return std::nullopt;
}

void set_length_units(VolumeInfo& info, const std::array<std::string, 3>& units) {
  const std::span all(units);
  const auto named = std::ranges::find_if(all, [](const std::string& unit) { return !unit.empty(); });
  if (named == all.end()) return;
  info.length_unit = *named;
  const std::optional<double> to = metres_in(*named);
  for (int axis = 0; axis < 3; ++axis) {
    if (units[axis].empty() || units[axis] == *named) continue;
    const std::optional<double> from = metres_in(units[axis]);
    if (from && to && std::isnormal(info.spacing[axis] * *from / *to)) {
      info.spacing[axis] = without_rounding_noise(info.spacing[axis] * *from / *to);
      info.origin[axis] = without_rounding_noise(info.origin[axis] * *from / *to);
    } else if (info.size[axis] > 1) {
      info.length_unit.clear();
      info.notes.push_back(fmt::format(
          "The file measures {} in '{}', which cannot be converted to '{}'. --spacing replaces its numbers.",
          "xyz"[axis], short_excerpt(units[axis]), short_excerpt(*named)));
    }
  }
}

}  // namespace tandem::io

std::shared_ptr<const tandem::VolumeSource> tandem::with_length_unit(
    std::shared_ptr<const VolumeSource> source, const std::string& unit) {
  if (!source) return source;
  // By the convention of all their formats, scans of patients that name no unit are in millimetres.
  const bool is_in_mm = source->info().is_anatomical && source->info().length_unit.empty();
  const std::optional<double> from = io::metres_in(is_in_mm ? "mm" : source->info().length_unit);
  const std::optional<double> to = io::metres_in(unit);
  if (!from || !to) return source;
  VolumeInfo info = source->info();
  info.spacing *= *from / *to;
  info.origin *= *from / *to;
  info.length_unit = unit;
  return std::make_shared<io::ConvertedVolume>(std::move(info), std::move(source));
}
