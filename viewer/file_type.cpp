#include "file_type.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <tandem/formats/open.hpp>

namespace tandem::viewer {

std::optional<std::string> FileRequest::flag(const std::string& name) const {
  const auto found = flags.find(name);
  return found != flags.end() ? std::optional(found->second) : std::nullopt;
}

const FileType& type_of(FileKind kind) {
  if (kind == FileKind::volume) return scan_type();
  return kind == FileKind::points ? cloud_type() : mesh_type();
}

FileKind kind_to_open(const std::filesystem::path& path, const TextValues& flags) {
  if (flags.contains("--raw")) return FileKind::volume;
  if (flags.contains("--columns")) return FileKind::points;
  return formats::kind_of(path, flags.contains("--part") ? flags.at("--part") : "");
}

AppArgument part_flag() {
  return {"--part", "The data set, series or array to open, as the file spells it", "NAME"};
}

void describe_parts(const std::string& part, const std::vector<std::string>& parts,
                    nlohmann::ordered_json& json) {
  if (!part.empty()) json["part"] = part;
  if (!parts.empty()) json["parts"] = parts;
}

// Adding zero turns -0 into 0.
nlohmann::ordered_json json_of(glm::dvec3 vector) { return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}; }

void print_notes(std::span<const std::string> notes) {
  for (const std::string& note : notes) fmt::print(stderr, "{}\n", note);
}

std::string short_name(const std::filesystem::path& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).filename().string();
}

}  // namespace tandem::viewer
