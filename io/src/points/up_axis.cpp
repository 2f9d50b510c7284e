#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include <tandem/io/detail/columns.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/units.hpp>

namespace tandem::io {
namespace {

// Only ASCII letters make words, so "µm" would otherwise read as metres.
std::string with_plain_micro(std::string name) {
  for (const std::string_view micro : {"\u00B5", "\u03BC", "\xB5"}) boost::replace_all(name, micro, "u");
  return name;
}

void note_up(Role axis, PointSourceInfo& info) {
  if (!info.y_is_up && !info.z_is_up) (axis == Role::y ? info.y_is_up : info.z_is_up) = true;
}

}  // namespace

void note_up_from_names(std::span<const std::string> names, const Columns& columns, PointSourceInfo& info) {
  const auto is_named = [&](Role role, std::string_view choices) {
    const auto column = std::ranges::find(columns, role, &Column::role);
    return column != columns.end() && column->index < names.size() &&
           std::ranges::any_of(
               words_in(with_plain_micro(names[column->index])),
               [&](const std::string& word) { return is_one_of(word, choices); });
  };
  constexpr std::string_view upward = "elevation|elev|height|hgt|ht|h|altitude|alt|up|vertical|msl|agl|asl";
  constexpr std::string_view horizontal = "easting|east|northing|north|n|longitude|long|lon|lng|latitude|lat";
  if (is_named(Role::z, upward)) note_up(Role::z, info);
  if (is_named(Role::y, upward)) note_up(Role::y, info);
  if (is_named(Role::y, horizontal)) note_up(Role::z, info);
  if (is_named(Role::z, horizontal)) note_up(Role::y, info);
  // If another column is a height, a depth is horizontal, so this rule comes last.
  if (is_named(Role::z, "depth")) note_up(Role::z, info);

  info.z_is_depth |= info.z_is_up && is_named(Role::z, "depth");
  if (is_named(Role::x, "longitude|long|lon|lng") && is_named(Role::y, "latitude|lat"))
    info.is_geographic = true;
  const auto unit_of = [&](Role role) -> std::optional<double> {
    for (const std::string_view unit : split_words("m meters metres km cm mm um nm ft feet")) {
      if (is_named(role, unit)) return metres_in(unit);
    }
    return std::nullopt;
  };
  const std::array units = {unit_of(Role::x), unit_of(Role::y), unit_of(Role::z)};
  if (units[2]) info.metres_per_z = *units[2];
  if (units[0] && units[1]) info.is_geographic = info.is_geographic.value_or(false);
  if (units[0] && units[1] && units[2]) info.metres_per_xy = {*units[0], *units[1]};
}

void note_up_from_remark(std::string_view remark, PointSourceInfo& info) {
  std::vector<std::string> words = words_in(remark);
  std::erase_if(words,
                [](const std::string& word) { return is_one_of(word, "axis|direction|vector|is|the"); });
  const auto says_up = [&](std::size_t i) {
    return i < words.size() && is_one_of(words[i], "up|vertical|upaxis");
  };
  // In "Y up Z forward", the axis is the one before the word.
  for (const int side : {1, -1}) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (is_one_of(words[i], "y|z") && says_up(i + side)) note_up(words[i] == "y" ? Role::y : Role::z, info);
    }
  }
}

}  // namespace tandem::io
