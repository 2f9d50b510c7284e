#include <tandem/io/stl.hpp>

#include <algorithm>
#include <cmath>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/io/detail/scalars.hpp>

namespace tandem {
namespace {

constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_record_bytes = 50;  // A normal, three corners and two spare bytes.

[[noreturn]] void reject_stl(const std::filesystem::path& path, const std::string& why) {
  throw Error(ErrorCode::file_format, path.string(),
              "cannot read '" + path.string() + "': " + why + ". Export it as STL again.");
}

std::vector<glm::vec3> read_binary_stl(const std::filesystem::path& path, std::string_view bytes) {
  if (bytes.size() < stl_header_bytes) reject_stl(path, "it is too short to be an STL file");
  const auto count = io::load<std::uint32_t>(&bytes[stl_header_bytes - 4], std::endian::little);
  const std::size_t room = (bytes.size() - stl_header_bytes) / stl_record_bytes;
  if (count > room) {
    reject_stl(path, "it is cut or no STL file, as it promises " + excerpt(std::to_string(count)) +
                         " triangles and has room for " + std::to_string(room));
  }
  std::vector<glm::vec3> triangles(3 * std::size_t{count});
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&triangles[3 * i], &bytes[stl_header_bytes + i * stl_record_bytes + sizeof(glm::vec3)],
                3 * sizeof(glm::vec3));
  }
  return triangles;
}

std::vector<glm::vec3> read_text_stl(const std::filesystem::path& path, std::string text) {
  // Some exporters follow the locale and write decimal commas; the format has no other use for a comma.
  std::ranges::replace(text, ',', '.');
  std::vector<glm::vec3> triangles;
  bool has_ended = false;
  std::string_view rest = text;
  for (std::size_t line = 1; !rest.empty(); ++line) {
    const std::vector<std::string_view> words = split_words(take_line(rest));
    const std::string keyword = words.empty() ? "" : to_lower(words[0]);
    if (keyword.starts_with("end")) has_ended = keyword != "endloop" && keyword != "endfacet";
    if (keyword != "vertex") continue;
    has_ended = false;
    glm::vec3& corner = triangles.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<double> number = parse_number<double>(words.size() == 4 ? words[axis + 1] : "");
      if (!number) reject_stl(path, "the vertex on line " + std::to_string(line) + " is not three numbers");
      corner[axis] = static_cast<float>(std::clamp(*number, -1e38, 1e38));
    }
  }
  if (!has_ended || triangles.size() % 3 != 0) reject_stl(path, "it is cut before its 'endsolid'");
  return triangles;
}

}  // namespace

std::vector<glm::vec3> read_stl(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, 512 * mib);
  // Binary files often start with "solid" too, but unlike text they have a zero byte in their count of
  // triangles.
  const std::string start = to_lower(decode_text(std::string_view(bytes).substr(0, 512)));
  const bool is_text = start.find('\0') == std::string::npos && start.find("solid") != std::string::npos;
  std::vector<glm::vec3> triangles =
      is_text ? read_text_stl(path, decode_text(bytes)) : read_binary_stl(path, bytes);

  for (const glm::vec3& corner : triangles) {
    if (!(std::abs(corner.x) + std::abs(corner.y) + std::abs(corner.z) < 1e18f)) {
      reject_stl(path, "a corner is not a finite number");
    }
  }
  if (std::ranges::adjacent_find(triangles, std::not_equal_to()) == triangles.end()) {
    reject_stl(path, "it has no triangle of any size");
  }
  return triangles;
}

}  // namespace tandem
