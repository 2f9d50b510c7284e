#include "mesh/obj_lines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include <tandem/core/detail/text.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>

#include "common/isolation.hpp"
#include "readers.hpp"

namespace tandem::formats {
namespace {

// OBJ has no counts, so a cut shows only in its last line: a face that lacks a corner or part of one, or an
// unfinished vertex after the faces.
bool ends_within_obj_line(std::string_view lines) {
  lines.remove_suffix(std::min<std::size_t>(lines.size(), 1));
  const std::vector<std::string_view> words = split_words(lines.substr(lines.rfind('\n') + 1));
  if (words.empty()) return false;
  if (io::is_one_of(words[0], "v|vn")) return words.size() < 4;
  if (words[0] != "f") return false;
  const auto parts = [](std::string_view corner) { return split(corner, "/").size(); };
  return words.size() < 4 || (io::is_digit(words.back()[0]) && parts(words.back()) < parts(words[1]));
}

// Returns the corner that a line of OBJ gives, and leaves the rest of the line in `words`.
std::optional<glm::dvec3> take_obj_corner(std::vector<std::string_view>& words) {
  if (words.size() < 4 || words[0] != "v") return std::nullopt;
  glm::dvec3 corner;
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<double> number = parse_number<double>(words[axis + 1]);
    if (!number) return std::nullopt;
    corner[axis] = *number;
  }
  words.erase(words.begin(), words.begin() + 4);
  return corner;
}

// Subtracts an origin from the corners of an OBJ file, if the first is far from zero, and returns it.
glm::dvec3 recentre_obj(std::string& lines) {
  std::optional<glm::dvec3> origin;
  std::string moved;
  for (std::string_view rest = lines; !rest.empty();) {
    const std::string_view line = take_line(rest);
    std::vector<std::string_view> words = split_words(line);
    const std::optional<glm::dvec3> corner = take_obj_corner(words);
    if (!corner) {
      moved.append(line).push_back('\n');
      continue;
    }
    // A fourth number alone is a weight, by which the others are divided.
    if (words.size() == 1 && parse_number<double>(words[0]) != 1.0) return glm::dvec3(0);
    if (!origin) origin = mesh_origin_near(*corner);
    if (*origin == glm::dvec3(0)) return *origin;
    const glm::vec3 offset = *corner - *origin;
    moved += fmt::format("v {} {} {} {}\n", offset.x, offset.y, offset.z, fmt::join(words, " "));
  }
  lines = std::move(moved);
  return origin.value_or(glm::dvec3(0));
}

// Assimp compares each object's name with all earlier ones, and does not do that for groups. Tandem joins
// both into one mesh.
void turn_objects_into_groups(std::string& lines) {
  for (std::string_view rest = lines; !rest.empty();) {
    if (rest.front() == 'o') lines[lines.size() - rest.size()] = 'g';
    take_line(rest);
  }
}

// Assimp takes 35 KB for a material, and compares its name with all earlier ones. So each counts as a
// kibibyte of input.
void allow_for_materials(const std::filesystem::path& path, std::string_view lines) {
  std::set<std::string_view> materials;
  while (!lines.empty()) {
    if (const std::string_view line = take_line(lines); line.starts_with("usemtl")) materials.insert(line);
    if (materials.size() > 65'536) throw io::over_limit(path, "more than 65,536 materials");
  }
  allow_for_input(materials.size() * kib);
}

}  // namespace

glm::dvec3 prepare_obj_lines(const std::filesystem::path& path, std::string& lines) {
  if (ends_within_obj_line(lines)) throw io::cut_file(path, "its last line is unfinished");
  allow_for_materials(path, lines);
  turn_objects_into_groups(lines);
  return recentre_obj(lines);
}

}  // namespace tandem::formats
