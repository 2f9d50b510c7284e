#include "app/settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include <array>
#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/paths.hpp>
#include <tandem/core/detail/replacement.hpp>
#include <tandem/engine/transfer_function.hpp>

#include "app/parsing.hpp"
#include "app/toml_document.hpp"
#include "util/buffer_location.hpp"
#include "util/overloaded.hpp"

namespace tandem::engine {
namespace {

Error settings_problem(const std::string& problem) { return {ErrorCode::usage, "", problem}; }

/// Returns a value as it would be typed after a flag, so that flags and settings can share one parser.
std::string node_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* on = node.as_boolean()) return on->get() ? "on" : "off";
  throw settings_problem("the value should be a number, true, false or text in quotes.");
}

template <class Number>
Number node_number(const toml::node& node, Number min, Number max) {
  if (const std::optional<Number> value = parse_number_within(node_text(node), min, max)) return *value;
  throw settings_problem(fmt::format("'{}' is not a number from {} to {}.", node_text(node), min, max));
}

class SettingsReader {
 public:
  SettingsReader(const std::filesystem::path& file, bool was_asked_for, AppOptions& options)
      : file_(file.string()), was_asked_for_(was_asked_for), options_(options) {}

  void read(const toml::table& root) {
    each(root, [&](std::string_view section, const toml::node& node) {
      if (section == "machine") {
        each(table_of(node),
             [&](std::string_view key, const toml::node& value) { read_machine(key, value); });
      } else if (section == "view") {
        each(table_of(node), [&](std::string_view key, const toml::node& value) { read_view(key, value); });
      } else if (section == "parameters") {
        each(table_of(node), [&](std::string_view key, const toml::node& value) {
          options_.parameters.push_back(
              {std::string(key), node_text(value), place_of(value), !was_asked_for_});
        });
      } else if (section == "buffers") {
        each(table_of(node), [&](std::string_view name, const toml::node& buffer) {
          each(table_of(buffer), [&](std::string_view key, const toml::node& value) {
            read_buffer(key, node_text(value), options_.buffers[std::string(name)]);
          });
        });
      } else if (section == "files") {
        each(table_of(node), [&](std::string_view name, const toml::node& file) {
          each(table_of(file), [&](std::string_view key, const toml::node& value) {
            options_.file_settings[std::string(name)][std::string(key)] = node_text(value);
          });
        });
      } else {
        throw settings_problem(fmt::format(
            "there is no section '{}'. There are [machine], [view], [parameters], [buffers] and [files].",
            section));
      }
    });
  }

 private:
  std::string place_of(const toml::node& node) const {
    return fmt::format("{}:{}", file_, node.source().begin.line);
  }

  static const toml::table& table_of(const toml::node& node) {
    if (const toml::table* table = node.as_table()) return *table;
    throw settings_problem("this should be a section, with its name in square brackets.");
  }

  /// Visits each entry of a table. An error is given the file and line of the innermost entry that caused it.
  template <class Visit>
  void each(const toml::table& table, Visit visit) const {
    for (const auto& [key, node] : table) {
      try {
        visit(key.str(), node);
      } catch (const Error& error) {
        if (error.resource() == file_) throw;
        // Nearly every message quotes the key or its value, so the whole message counts as an excerpt.
        throw make_error(ErrorCode::usage, file_, "{}: this setting is wrong: {}", place_of(node),
                         excerpt(error.what()));
      }
    }
  }

  void read_machine(std::string_view key, const toml::node& value) {
    // A file outlives the window size and the data that its budget was chosen for.
    if (key == "budget") options_.bridge.device.memory.budget_may_rise = true;
    std::vector<std::string_view> keys;
    for (const MachineSetting& setting : machine_settings()) {
      if (key == setting.key) return setting.set(options_, node_text(value));
      keys.push_back(setting.key);
    }
    throw settings_problem(fmt::format("[machine] has no '{}'. It has {}.", key, fmt::join(keys, ", ")));
  }

  void read_view(std::string_view key, const toml::node& value) {
    if (key == "size") {
      options_.size = parse_picture_size(node_text(value));
    } else if (key == "cameras") {
      each(table_of(value), [&](std::string_view name, const toml::node& camera) {
        each(table_of(camera), [&](std::string_view field, const toml::node& given) {
          read_camera(field, given, options_.cameras[std::string(name)]);
        });
      });
    } else if (key == "transfer_functions") {
      each(table_of(value), [&](std::string_view replaced, const toml::node& shown) {
        options_.transfer_functions[std::string(replaced)] =
            TransferFunction::parse(node_text(shown)).to_string();
      });
    } else {
      read_camera(key, value, options_.cameras[""]);
    }
  }

  static void read_buffer(std::string_view key, const std::string& text, BufferSettings& buffer) {
    if (key == "pinned") {
      buffer.pinned = parse_switch(text);
      if (!buffer.pinned) throw settings_problem("a buffer's pinned is true or false.");
    } else if (key == "priority") {
      for (const Priority priority : {Priority::low, Priority::normal, Priority::high}) {
        if (to_lower(text) == priority_name(priority)) buffer.priority = priority;
      }
      if (!buffer.priority) throw settings_problem(R"(a buffer's priority is "low", "normal" or "high".)");
    } else {
      throw settings_problem(fmt::format("there is no '{}' here. A buffer has pinned and priority.", key));
    }
  }

  static void read_camera(std::string_view key, const toml::node& value, CameraSettings& camera) {
    constexpr float huge = 1e30f;
    if (key == "mode") {
      const std::string mode = node_text(value);
      if (mode != "orbit" && mode != "flat")
        throw settings_problem("a camera's mode is \"orbit\" or \"flat\".");
      camera.mode = mode == "flat" ? CameraMode::flat : CameraMode::orbit;
    } else if (key == "target") {
      const toml::array* point = value.as_array();
      if (point == nullptr || point->size() != 3)
        throw settings_problem("a target is three numbers, as in [0, 1.5, 0].");
      camera.target.emplace();
      for (int axis = 0; axis < 3; ++axis)
        (*camera.target)[axis] = node_number<double>((*point)[axis], -1e300, 1e300);
    } else if (key == "distance") {
      camera.distance =
          node_number(value, std::numeric_limits<float>::min(), std::numeric_limits<float>::max());
    } else if (key == "yaw") {
      camera.yaw = node_number(value, -huge, huge);
    } else if (key == "pitch") {
      camera.pitch = node_number(value, -360.0f, 360.0f);
    } else if (key == "field_of_view") {
      camera.field_of_view = node_number(value, 1.0f, 170.0f);
    } else if (key == "parallel") {
      camera.parallel = parse_switch(node_text(value));
      if (!camera.parallel) throw settings_problem("a camera's parallel is true or false.");
    } else if (key == "shift") {
      const toml::array* offset = value.as_array();
      if (offset == nullptr || offset->size() != 2)
        throw settings_problem("a shift is two numbers, as in [-0.1, 0].");
      camera.shift = {node_number((*offset)[0], -huge, huge), node_number((*offset)[1], -huge, huge)};
    } else {
      throw settings_problem(
          fmt::format("there is no '{}' here. [view] has size, cameras and transfer_functions, and a camera "
                      "has mode, parallel, target, shift, distance, yaw, pitch and field_of_view.",
                      key));
    }
  }

  std::string file_;
  bool was_asked_for_;
  AppOptions& options_;
};

/// The double with the fewest digits that reads back as `value`, so that 0.1f is saved as 0.1.
double shortest_double(float value) { return parse_number<double>(fmt::format("{}", value)).value_or(value); }

toml::table camera_table(const Camera& camera) {
  return toml::table{{"mode", camera.mode == CameraMode::flat ? "flat" : "orbit"},
                     {"parallel", camera.parallel},
                     {"shift", toml::array{shortest_double(camera.shift.x), shortest_double(camera.shift.y)}},
                     {"target", toml::array{camera.target.x, camera.target.y, camera.target.z}},
                     {"distance", shortest_double(camera.distance)},
                     {"yaw", shortest_double(camera.yaw)},
                     {"pitch", shortest_double(camera.pitch)},
                     {"field_of_view", shortest_double(camera.field_of_view)}};
}

toml::table view_table(const AppOptions& options, const std::map<std::string, Camera>& cameras) {
  toml::table view;
  toml::table named_cameras;
  for (const auto& [name, camera] : cameras) {
    if (camera.distance <= 0.0f) continue;
    if (name.empty()) view = camera_table(camera);
    if (!name.empty()) named_cameras.insert(name, camera_table(camera));
  }
  toml::table transfer_functions;
  for (const auto& [replaced, shown] : options.transfer_functions) transfer_functions.insert(replaced, shown);
  if (options.size) view.insert("size", fmt::format("{}x{}", options.size->x, options.size->y));
  if (!named_cameras.empty()) view.insert("cameras", std::move(named_cameras));
  if (!transfer_functions.empty()) view.insert("transfer_functions", std::move(transfer_functions));
  return view;
}

/// A text is written as a number if that reads back as the same text.
toml::table text_table(const TextValues& values) {
  toml::table table;
  for (const auto& [name, text] : values) {
    const std::optional<double> number = parse_number_within(text, -1e15, 1e15);
    if (!number || fmt::format("{}", *number) != text) {
      table.insert(name, text);
    } else if (const std::optional<std::int64_t> whole = parse_number<std::int64_t>(text)) {
      table.insert(name, *whole);
    } else {
      table.insert(name, *number);
    }
  }
  return table;
}

toml::table parameter_table(const Parameters& parameters, const TextValues& further) {
  toml::table table = text_table(further);
  for (const DeclaredParameter& parameter : parameters.all()) {
    // A constant is saved only if the user assigned it, so that its default can still depend on the device.
    if (!parameter.options.is_saved || std::holds_alternative<ButtonControl>(parameter.control) ||
        (std::holds_alternative<Constant>(parameter.control) && !parameter.assigned)) {
      continue;
    }
    std::visit(Overloaded{[&](float number) { table.insert(parameter.name, shortest_double(number)); },
                          [&](const auto& other) { table.insert(parameter.name, other); }},
               setting_value(parameter.control));
  }
  return table;
}

toml::table buffer_table(const std::map<std::string, BufferSettings>& buffers) {
  toml::table table;
  for (const auto& [name, settings] : buffers) {
    toml::table buffer;
    if (settings.pinned) buffer.insert("pinned", *settings.pinned);
    if (settings.priority) buffer.insert("priority", priority_name(*settings.priority));
    table.insert(name, std::move(buffer));
  }
  return table;
}

// Checks the text before it is saved, because a settings file that cannot be read would keep the program from
// starting.
void require_readable(const std::string& text, const std::filesystem::path& file) {
  try {
    AppOptions unused;
    if (text.size() > mib) throw settings_problem("they pass the limit of 1 MiB.");
    SettingsReader(file, true, unused).read(parse_toml(text, file.string()));
  } catch (const Error& refusal) {
    throw make_error(ErrorCode::file_format, file.string(),
                     "the settings are not saved, as they could not be read again: {}", refusal.marked());
  }
}

/// Returns the text that saving would replace, and applies it to `replaced`. Throws unless the file is
/// absent, empty or valid settings.
std::string replaced_settings(const std::filesystem::path& file, AppOptions& replaced) {
  if (replaced_start(file, 1).empty()) return {};
  try {
    read_settings(file, true, replaced);
    return read_text_file(file);
  } catch (const Error& refusal) {
    throw make_error(ErrorCode::file_format, file.string(),
                     "the settings are not saved, as they would replace a file that holds something else: {}",
                     refusal.marked());
  }
}

}  // namespace

std::span<const MachineSetting> machine_settings() {
  using Text = const std::string&;
  static constexpr std::array<MachineSetting, 8> settings{{
      {"budget", "--budget", "SIZE", "Device memory for rendering and compute: 512M, 1.5GiB, 60% or auto",
       [](AppOptions& o, Text text) { o.bridge.device.memory.budget = Budget::parse(text); },
       [](const AppOptions& o) { return o.bridge.device.memory.budget.to_string(); }},
      {"host_budget", "--host-budget", "SIZE", "Host memory for evicted data",
       [](AppOptions& o, Text text) { o.bridge.device.memory.host_budget = Budget::parse(text); },
       [](const AppOptions& o) { return o.bridge.device.memory.host_budget.to_string(); }},
      {"spill_dir", "--spill-dir", "DIR", "Where evicted data goes beyond that",
       [](AppOptions& o, Text text) { o.bridge.device.memory.spill_directory = text; },
       [](const AppOptions& o) { return o.bridge.device.memory.spill_directory.string(); }},
      {"policy", "--policy", "NAME", "Eviction policy: forecast or lru",
       [](AppOptions& o, Text text) { o.bridge.device.memory.policy = parse_policy(text); },
       [](const AppOptions& o) { return std::string(to_string(o.bridge.device.memory.policy)); }},
      {"pack", "--pack", "WHEN", "Lossless packing of evicted data: auto, on or off",
       [](AppOptions& o, Text text) { o.bridge.device.memory.packing = parse_packing(text); },
       [](const AppOptions& o) { return std::string(to_string(o.bridge.device.memory.packing)); }},
      {"device", "--device", "INDEX|NAME", "The OpenCL device; tandem-probe lists them",
       [](AppOptions& o, Text text) { o.bridge.device.device = text; },
       [](const AppOptions& o) { return o.bridge.device.device; }},
      {"transport", "--transport", "NAME", "auto, gl-sharing, external-memory or host-copy",
       [](AppOptions& o, Text text) { o.bridge.transport = parse_transport(text); },
       [](const AppOptions& o) {
         return std::string(o.bridge.transport ? to_string(*o.bridge.transport) : "auto");
       }},
      {"patience", "--patience", "SECONDS",
       "How long the driver may finish nothing; 300 by default, 0 for ever",
       [](AppOptions& o, Text text) { o.bridge.device.patience = parse_seconds(text); },
       [](const AppOptions& o) {
         const std::chrono::duration<double> patience = o.bridge.device.patience;
         return patience == DeviceOptions().patience ? "" : fmt::format("{}", patience.count());
       }},
  }};
  return settings;
}

std::filesystem::path saved_settings_path(const std::string& program) {
  std::string name = program;
  std::ranges::replace(name, '/', '-');
  return config_directory() / (name + ".toml");
}

void read_settings(const std::filesystem::path& file, bool was_asked_for, AppOptions& options) {
  SettingsReader(file, was_asked_for, options).read(parse_toml(read_text_file(file, mib), file.string()));
}

void write_settings(const AppOptions& options, const SavedSettings& saved, const Parameters& parameters) {
  toml::table machine;
  for (const MachineSetting& setting : machine_settings()) {
    if (const std::string value = setting.get(options); !value.empty()) machine.insert(setting.key, value);
  }
  toml::table settings{{"machine", std::move(machine)},
                       {"view", view_table(options, saved.cameras)},
                       {"parameters", parameter_table(parameters, saved.parameters)}};
  if (!options.buffers.empty()) settings.insert("buffers", buffer_table(options.buffers));
  // Another run may have saved entries for its own files since this one began.
  AppOptions replaced;
  const std::string replaced_text = replaced_settings(options.settings, replaced);
  toml::table files;
  for (const auto& entries : {saved.files, replaced.file_settings}) {
    for (const auto& [name, values] : entries) files.insert(name, text_table(values));
  }
  if (!files.empty()) settings.insert("files", std::move(files));
  const std::string text = format_toml(settings, replaced_text);
  require_readable(text, options.settings);
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(options.settings.parent_path(), reported_by_the_write);
  write_file(options.settings, text);
}

}  // namespace tandem::engine
