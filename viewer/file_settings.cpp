#include "file_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <glm/geometric.hpp>

#include "command_line.hpp"
#include "saved_values.hpp"
#include "session_file.hpp"

namespace tandem::viewer {
namespace {

constexpr const char* framed_key = "camera_bounds";

std::string settings_key(const std::filesystem::path& path, const TextValues& flags) {
  if (path.empty()) return "generated";
  std::error_code unresolved;
  std::string name = std::filesystem::weakly_canonical(std::filesystem::absolute(path), unresolved).string();
  if (flags.contains("--part")) name += " --part " + flags.at("--part");
  if (is_utf8(name)) return name;
  std::string escaped;
  for (const char byte : name) {
    const auto code = static_cast<unsigned char>(byte);
    escaped += code < 0x80 ? std::string(1, byte) : fmt::format("%{:02X}", code);
  }
  return escaped;
}

}  // namespace

FileSettings::FileSettings(const AppOptions& options) : kept_(options.file_settings) {
  for (const Assignment& given : options.parameters) {
    const auto is_general = [&](const FileType* type) {
      return std::ranges::count(type->general_parameters, given.name) != 0;
    };
    if (given.origin != Assignment().origin && std::ranges::any_of(types_of(std::nullopt), is_general))
      general_[given.name] = given.value;
  }
}

TextValues FileSettings::of(const std::filesystem::path& path, const TextValues& flags) const {
  const auto found = kept_.find(settings_key(path, flags));
  return found != kept_.end() ? found->second : TextValues();
}

void FileSettings::save(const Scene& scene, const Camera& camera, SavedSettings& settings) {
  for (const Scene::Entry& entry : scene.entries()) {
    const std::string key = settings_key(entry.file->path(), entry.flags);
    TextValues state = entry.file->state();
    // A file is hidden only to see others.
    state.erase("visible");
    for (const std::string& name : type_of(entry.kind).general_parameters) {
      if (const auto taken = state.extract(name)) general_[name] = taken.mapped();
    }
    if (scene.entries().size() == 1) {
      const auto [low, high] = entry.file->bounds();
      save_camera(camera, "camera", state);
      state[framed_key] = numbers_text(std::array{low.x, low.y, low.z, high.x, high.y, high.z});
    } else {
      for (const auto& earlier : kept_[key]) {
        if (earlier.first.starts_with("camera_")) state.insert(earlier);
      }
    }
    settings.files[key] = kept_[key] = state;
  }
  settings.parameters.insert(general_.begin(), general_.end());
}

std::optional<Camera> camera_kept_for(const SceneFile& file, const TextValues& saved) {
  if (const auto framed = saved_numbers(saved, framed_key, 6)) {
    const auto [low, high] = file.bounds();
    const std::vector<double>& was = *framed;
    const double moved =
        glm::distance(low, {was[0], was[1], was[2]}) + glm::distance(high, {was[3], was[4], was[5]});
    if (moved > 0.1 * glm::distance(low, high)) return std::nullopt;
  }
  return saved_camera(saved, "camera");
}

}  // namespace tandem::viewer
