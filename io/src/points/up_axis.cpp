#include <algorithm>

#include <tandem/io/detail/columns.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

// "gpsAltitude_m" has the words "gps", "altitude" and "m", and "ZUp" has "z" and "up".
std::vector<std::string> words_in(std::string_view text) {
  const auto is_lower = [&](std::size_t i) { return i < text.size() && text[i] >= 'a' && text[i] <= 'z'; };
  const auto is_upper = [&](std::size_t i) { return i < text.size() && text[i] >= 'A' && text[i] <= 'Z'; };
  std::vector<std::string> words;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!is_lower(i) && !is_upper(i)) continue;
    const bool continues_word =
        is_lower(i) ? is_lower(i - 1) || is_upper(i - 1) : is_upper(i - 1) && !is_lower(i + 1);
    if (!continues_word) words.emplace_back();
    words.back() += to_lower(text.substr(i, 1));
  }
  return words;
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
               words_in(names[column->index]),
               [&](const std::string& word) { return is_one_of(word, choices); });
  };
  constexpr std::string_view upward = "elevation|elev|height|hgt|ht|h|altitude|alt|up|vertical|msl|agl|asl";
  constexpr std::string_view horizontal = "easting|east|northing|north|longitude|long|lon|lng|latitude|lat";
  if (is_named(Role::z, upward)) note_up(Role::z, info);
  if (is_named(Role::y, upward)) note_up(Role::y, info);
  if (is_named(Role::y, horizontal)) note_up(Role::z, info);
  if (is_named(Role::z, horizontal)) note_up(Role::y, info);
  // If another column is a height, a depth is horizontal, so this rule comes last.
  if (is_named(Role::z, "depth")) note_up(Role::z, info);

  info.z_is_depth |= info.z_is_up && is_named(Role::z, "depth");
  info.is_geographic |= is_named(Role::x, "longitude|long|lon|lng") && is_named(Role::y, "latitude|lat");
  if (is_named(Role::z, "ft|feet")) info.metres_per_z = 0.3048;
  if (is_named(Role::z, "km")) info.metres_per_z = 1000;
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
