#include "session_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>

#include <nlohmann/json.hpp>

#include <tandem/core/whole_files.hpp>
#include <tandem/engine/transfer_function.hpp>

#include "saved_values.hpp"

namespace tandem::viewer {
namespace {

using SessionJson = nlohmann::ordered_json;

constexpr const char* version_key = "tandem_session";
constexpr int session_version = 1;

bool starts_as_session(const std::filesystem::path& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;
  std::string start(256, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start.find(fmt::format("\"{}\"", version_key)) != std::string::npos;
}

/// Text that is not UTF-8 becomes a list of its bytes.
SessionJson text_json(const std::string& text) {
  return is_utf8(text) ? SessionJson(text) : SessionJson(std::vector<std::uint8_t>(text.begin(), text.end()));
}

SessionJson values_json(const TextValues& values) {
  SessionJson json = SessionJson::object();
  for (const auto& [name, text] : values) {
    if (is_utf8(name)) json[name] = text_json(text);
  }
  return json;
}

/// Reads the parts of one session, and names the one that is wrong.
class SessionReader {
 public:
  explicit SessionReader(const std::filesystem::path& path) : path_(path) {}

  SavedSession read() const {
    const nlohmann::json root = parse();
    if (!root.is_object() || !root.contains(version_key))
      throw problem(fmt::format("it has no \"{}\"", version_key));
    if (!root[version_key].is_number() || root[version_key] < 1)
      throw problem("its version is not a number from 1 up");
    if (root[version_key] > session_version) {
      throw Error(ErrorCode::file_format, path_.string(),
                  fmt::format("'{}' is a session of version {}, and this Tandem reads up to {}. Open it with "
                              "a later release.",
                              path_.string(), root[version_key].dump(), session_version));
    }
    SavedSession session{.scene = values(root, "scene"),
                         .transfer_functions = values(root, "transfer_functions")};
    for (const nlohmann::json& file : list(root, "files")) session.files.push_back(order(file));
    if (session.files.empty()) throw problem("it lists no \"files\"");
    for (const nlohmann::json& measurement : list(root, "measurements"))
      session.measurements.push_back({point(measurement, "from"), point(measurement, "to")});
    try {
      saved_camera(session.scene, "camera");
      if (session.scene.contains("unit")) session.unit.name = session.scene.at("unit");
      session.unit.per_world_unit =
          saved_numbers(session.scene, "per_world_unit", 1).value_or(std::vector{1.0}).front();
      if (session.unit.per_world_unit <= 0.0)
        throw Error(ErrorCode::file_format, "", "'per_world_unit' should be positive.");
      if (const auto latitude = saved_numbers(session.scene, "latitude", 1))
        session.unit.latitude = latitude->front();
      if (std::abs(session.unit.latitude.value_or(0)) > 90)
        throw Error(ErrorCode::file_format, "", "'latitude' should be from -90 to 90.");
      for (const auto& [replaced, shown] : session.transfer_functions) TransferFunction::parse(shown);
    } catch (const Error& error) {
      throw Error(ErrorCode::file_format, path_.string(),
                  fmt::format("the session '{}' cannot be read: {}", path_.string(), excerpt(error.what())));
    }
    return session;
  }

 private:
  Error problem(const std::string& what) const {
    return {ErrorCode::file_format, path_.string(),
            fmt::format("the session '{}' cannot be read: {}.", path_.string(), what)};
  }

  nlohmann::json parse() const {
    try {
      // Freeing or copying a value takes a call for each level of it.
      const auto limit_depth = [&](int depth, nlohmann::json::parse_event_t /*event*/,
                                   const nlohmann::json& /*value*/) {
        if (depth > 16) throw problem("its lists are nested too deeply");
        return true;
      };
      return nlohmann::json::parse(read_text_file(path_), limit_depth);
    } catch (const nlohmann::json::exception& error) {
      const std::string_view message = error.what();
      throw problem(excerpt(message.substr(message.find("] ") + 2)));
    }
  }

  nlohmann::json list(const nlohmann::json& parent, const char* key) const {
    nlohmann::json found = parent.value(key, nlohmann::json::array());
    if (!found.is_array() || !std::ranges::all_of(found, &nlohmann::json::is_object))
      throw problem(fmt::format("\"{}\" should be a list of objects", key));
    return found;
  }

  std::string text(const nlohmann::json& value, const std::string& key) const {
    if (value.is_number() || value.is_boolean()) return value.dump();
    const auto is_byte = [](const nlohmann::json& number) {
      return number.is_number_unsigned() && number < 256;
    };
    std::string found;
    if (value.is_string()) {
      found = value.get<std::string>();
    } else if (value.is_array() && std::ranges::all_of(value, is_byte)) {
      for (const nlohmann::json& byte : value) found += static_cast<char>(byte.get<int>());
    } else {
      throw problem(fmt::format("\"{}\" should be text", excerpt(key)));
    }
    if (found.find('\0') != std::string::npos)
      throw problem(fmt::format("\"{}\" holds a zero byte", excerpt(key)));
    return found;
  }

  TextValues values(const nlohmann::json& parent, const char* key) const {
    const nlohmann::json found = parent.value(key, nlohmann::json::object());
    if (!found.is_object()) throw problem(fmt::format("\"{}\" should be an object", key));
    TextValues all;
    for (const auto& item : found.items()) all[item.key()] = text(item.value(), item.key());
    return all;
  }

  glm::dvec3 point(const nlohmann::json& parent, const char* key) const {
    const nlohmann::json found = parent.value(key, nlohmann::json());
    if (!found.is_array() || found.size() != 3 || !std::ranges::all_of(found, &nlohmann::json::is_number))
      throw problem(fmt::format("a measurement's \"{}\" should be three numbers", key));
    return {found[0].get<double>(), found[1].get<double>(), found[2].get<double>()};
  }

  /// A file is looked for where it lay relative to the session, so that they can move together, and then
  /// where it was.
  std::filesystem::path locate(const nlohmann::json& file) const {
    const std::string relative = text(file.value("path", nlohmann::json("")), "path");
    if (relative.empty()) throw problem("one of its files has no \"path\"");
    std::error_code absent;
    const std::filesystem::path beside = std::filesystem::canonical(path_, absent).parent_path() / relative;
    for (const std::filesystem::path& place :
         {beside,
          std::filesystem::path(text(file.value("absolute_path", nlohmann::json("")), "absolute_path"))}) {
      if (std::filesystem::exists(place, absent)) return place;
    }
    throw Error(ErrorCode::file_missing, path_.string(),
                fmt::format("the session '{}' needs '{}', which is not there. Put it back, or change its "
                            "\"path\" in the session.",
                            path_.string(), excerpt(beside.lexically_normal().string())));
  }

  Order order(const nlohmann::json& file) const {
    Order found{.path = locate(file),
                .flags = values(file, "flags"),
                .state = values(file, "settings"),
                .origin = path_.string()};
    const std::string kind = text(file.value("kind", nlohmann::json("")), "kind");
    for (const FileKind known : {FileKind::volume, FileKind::points, FileKind::mesh}) {
      if (kind == to_string(known)) found.kind = known;
    }
    if (!found.kind)
      throw problem(fmt::format("a file's \"kind\" is volume, points or mesh, not '{}'", excerpt(kind)));
    // Nor may a session choose where this machine's caches are written.
    const TextValues known = flags_among(found.flags, type_of(*found.kind).flags);
    for (const auto& [flag, value] : found.flags) {
      if (!known.contains(flag))
        throw problem(fmt::format("'{}' is no flag that a session keeps for such a file", excerpt(flag)));
    }
    return found;
  }

  const std::filesystem::path& path_;
};

}  // namespace

bool is_utf8(const std::string& text) {
  const SessionJson json(text);
  return json.dump(-1, ' ', false, SessionJson::error_handler_t::ignore) ==
         json.dump(-1, ' ', false, SessionJson::error_handler_t::replace);
}

bool is_session(const std::filesystem::path& path) {
  return path.extension() == session_extension || starts_as_session(path);
}

SavedSession read_session(const std::filesystem::path& path) { return SessionReader(path).read(); }

void write_session(const std::filesystem::path& path, const SavedSession& session) {
  std::error_code absent;
  if (std::filesystem::is_regular_file(path, absent) && !std::filesystem::is_empty(path, absent) &&
      !starts_as_session(path)) {
    throw Error(
        ErrorCode::usage, path.string(),
        fmt::format(
            "writing '{}' would replace a file that is no session. Choose another name, or remove that file.",
            path.string()));
  }
  const std::filesystem::path folder =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path), absent).parent_path();
  SessionJson files = SessionJson::array();
  for (const Order& file : session.files) {
    // A link to a file keeps its own name, which may say what the file holds.
    const std::filesystem::path given = std::filesystem::absolute(file.path);
    const std::filesystem::path whole =
        (std::filesystem::weakly_canonical(given.parent_path(), absent) / given.filename())
            .lexically_normal();
    files.push_back({{"path", text_json(whole.lexically_proximate(folder).generic_string())},
                     {"absolute_path", text_json(whole.string())},
                     {"kind", to_string(*file.kind)},
                     {"flags", values_json(file.flags)},
                     {"settings", values_json(*file.state)}});
  }
  SessionJson measurements = SessionJson::array();
  for (const Measurement& measurement : session.measurements)
    measurements.push_back({{"from", json_of(measurement.from)}, {"to", json_of(measurement.to)}});
  TextValues scene = session.scene;
  scene["unit"] = session.unit.name;
  scene["per_world_unit"] = fmt::format("{}", session.unit.per_world_unit);
  if (session.unit.latitude) scene["latitude"] = fmt::format("{}", *session.unit.latitude);
  const SessionJson root{{version_key, session_version},
                         {"files", files},
                         {"scene", values_json(scene)},
                         {"measurements", measurements},
                         {"transfer_functions", values_json(session.transfer_functions)}};
  write_file(path, root.dump(2) + '\n');
}

}  // namespace tandem::viewer
