#include "app/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/engine/transfer_function.hpp>

#include "app/parsing.hpp"
#include "app/settings.hpp"

namespace tandem::engine {
namespace {

using Text = const std::string&;

Error wrong_value(Text text, std::string_view wanted) {
  return make_error(ErrorCode::usage, text, "'{}' is not {}.", text, wanted);
}

template <class T>
T number_within(Text text, T min, T max) {
  const std::optional<T> value = parse_number_within(text, min, max);
  if (!value) {
    throw wrong_value(
        text, fmt::format("a {}number from {} to {}", std::is_integral_v<T> ? "whole " : "", min, max));
  }
  return *value;
}

std::filesystem::path file_name(Text text) {
  if (text.empty()) throw wrong_value(text, "the name of a file");
  return text;
}

/// Parses the flags and records their effects, so that they can be applied again after the settings are read.
class FlagParser {
 public:
  using Setter = std::function<void(AppOptions&, Text)>;

  explicit FlagParser(const AppInfo& program) : cli_(program.summary) {
    cli_.allow_windows_style_options(false);  // A path may start with a slash there too.
    cli_.get_formatter()->column_width(27);
    cli_.set_help_flag("-h,--help", "Print this, and the program's parameters")->group(group_);
    for (const AppArgument& argument : program.arguments) {
      const auto store = [name = argument.name](AppOptions& o, Text text) {
        o.arguments.emplace(name, text);
      };
      if (argument.name.starts_with('-') && argument.value.empty()) {
        flag(argument.name, argument.help, [store](AppOptions& o) { store(o, ""); });
      } else {
        option(argument.name, argument.value, argument.help, store);
        if (argument.repeats)
          cli_.get_option(argument.name)
              ->expected(0, -1)
              ->allow_extra_args()
              ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
      }
    }
    add_run_flags();
    add_output_flags();
    add_machine_flags();
  }

  /// Returns the help if that was asked for.
  std::optional<std::string> parse(int argc, const char* const* argv) {
    try {
      cli_.name(argc > 0 ? std::filesystem::path(argv[0]).filename().string() : "");
      cli_.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
      return cli_.help();
    } catch (const CLI::ParseError& error) {
      throw make_error(ErrorCode::usage, "", "{}. --help lists the flags.", error.what());
    }
    return std::nullopt;
  }

  /// Returns the file that followed `--report`, even if `parse` refused another word.
  std::filesystem::path report() const {
    const CLI::results_t& files = cli_.get_option("--report")->results();
    return files.empty() || files.back().starts_with('-') ? "" : files.back();
  }

  void apply(AppOptions& options) const {
    for (const auto& step : steps_) step(options);
  }

 private:
  void option(Text name, Text value_name, Text help, const Setter& set) {
    const auto record = [this, name, set](Text text) {
      steps_.emplace_back([name, set, text](AppOptions& options) {
        try {
          set(options, text);
        } catch (const Error& error) {
          throw make_error(ErrorCode::usage, name, "{}: {}", name, error.what());
        }
      });
    };
    CLI::Option* added = cli_.add_option(name, CLI::callback_t([record](const CLI::results_t& texts) {
                                           std::ranges::for_each(texts, record);
                                           return true;
                                         }),
                                         help);
    added->type_name(value_name)->group(group_);
    if (name.starts_with('-')) added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  void flag(Text name, Text help, const std::function<void(AppOptions&)>& set) {
    cli_.add_flag_callback(name, [this, set] { steps_.push_back(set); }, help)->group(group_);
  }

  void add_run_flags() {
    group_ = "Running";
    option("--set", "NAME=VALUE", "Give a parameter a value; may be repeated", [](AppOptions& o, Text text) {
      const std::size_t equals = text.find('=');
      if (equals == std::string::npos) throw wrong_value(text, "of the form NAME=VALUE");
      o.parameters.push_back({std::string(trim(text.substr(0, equals))), text.substr(equals + 1)});
    });
    option("--config", "FILE.toml", "Settings, as the overlay saves them; flags win",
           [](AppOptions& o, Text text) { o.settings = file_name(text); });
    flag("--headless", "No window; one frame unless --frames is given",
         [](AppOptions& o) { o.headless = true; });
    option("--frames", "N", "Stop after N frames of a fixed time step", [](AppOptions& o, Text text) {
      o.frames = number_within<std::uint64_t>(text, 1, 1'000'000'000'000);
    });
    option("--size", "WxH", "The picture's size in pixels",
           [](AppOptions& o, Text text) { o.size = parse_picture_size(text); });
    option("--scale", "FACTOR", "The size of text and lines; 2 suits a 4K screen",
           [](AppOptions& o, Text text) { o.scale = number_within(text, 0.5f, 8.0f); });
    option("--background", "COLOR", "A colour such as #ffffff", [](AppOptions& o, Text text) {
      const std::optional<Color> color = parse_color(text);
      if (!color) throw wrong_value(text, "a colour such as #ff8800");
      o.background = *color;
    });
    option("--vsync", "on|off", "Wait for the monitor", [](AppOptions& o, Text text) {
      const std::optional<bool> on = parse_switch(text);
      if (!on) throw wrong_value(text, "on or off");
      o.vsync = *on;
    });
  }

  void add_output_flags() {
    group_ = "Output";
    option("--screenshot", "FILE.png", "The last frame, fully refined",
           [](AppOptions& o, Text text) { o.screenshot = file_name(text); });
    option("--record", "FILE", "Every frame: .mp4, .mov, .mkv, .webm, .gif, or numbered .png",
           [](AppOptions& o, Text text) { o.record = file_name(text); });
    option("--fps", "N", "Frames in a second of video and of fixed steps; 60 by default",
           [](AppOptions& o, Text text) { o.fps = number_within(text, 1, 1000); });
    flag("--overlay", "Show the overlay in screenshots and recordings",
         [](AppOptions& o) { o.overlay = true; });
    flag("--turntable", "The camera circles once over --frames", [](AppOptions& o) { o.turntable = true; });
    option("--report", "FILE.json", "Frame times, transport and memory, also after a failure",
           [](AppOptions& o, Text text) { o.report = file_name(text); });
    option("--plots", "FILE.csv", "The points of all plots, at the end of the run",
           [](AppOptions& o, Text text) { o.plots = file_name(text); });
    option("--trace", "FILE", ".json: a timeline for Perfetto; .trace: buffer uses for tandem-bench replay",
           [](AppOptions& o, Text text) { o.trace = file_name(text); });
  }

  void add_machine_flags() {
    group_ = "Machine";
    for (const MachineSetting& setting : machine_settings()) {
      option(setting.flag, setting.value_name, setting.help, [&setting](AppOptions& o, Text text) {
        setting.set(o, text);
        if (setting.key == "budget") o.bridge.device.memory.budget_may_rise = false;
      });
    }
    flag("--reprobe", "Ignore cached verdicts on the transports",
         [](AppOptions& o) { o.bridge.probe.reprobe = true; });
    flag("--check", "Slow; finds kernels that break their declared access",
         [](AppOptions& o) { o.bridge.device.check = true; });
  }

  CLI::App cli_;
  std::string group_ = "Options";
  std::vector<std::function<void(AppOptions&)>> steps_;
};

/// Returns the key of the saved edit that would replace `argument`, if that is a transfer function.
std::optional<std::string> transfer_key(Text argument) {
  try {
    return TransferFunction::parse(argument).to_string();
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// The flags are applied twice: first to learn which settings to read, and then to override those settings.
AppOptions options_from(const FlagParser& parser, const AppOptions& defaults) {
  AppOptions flags = defaults;
  parser.apply(flags);
  AppOptions options = defaults;
  std::error_code absent;
  if (!flags.settings.empty()) {
    read_settings(flags.settings, true, options);
  } else if (const auto saved = saved_settings_path(defaults.name);
             flags.is_interactive() && std::filesystem::exists(saved, absent)) {
    defaults.bridge.device.log.info(fmt::format("using the settings saved in '{}'", saved.string()));
    read_settings(saved, false, options);
  }
  parser.apply(options);
  // A transfer function on the command line overrides the settings too, whichever flag of the program takes
  // it.
  for (const auto& [name, value] : options.arguments) {
    if (const std::optional<std::string> key = transfer_key(value)) options.transfer_functions.erase(*key);
  }
  return options;
}

}  // namespace

CommandLine parse_command_line(const AppInfo& program, int argc, const char* const* argv, const Logger& log,
                               std::filesystem::path* refused_report) {
  CommandLine line{.options = {.name = program.name, .background = program.background}};
  line.options.bridge.device.log = log;
  FlagParser parser(program);
  try {
    line.help = parser.parse(argc, argv);
    if (!line.help) line.options = options_from(parser, line.options);
  } catch (const Error&) {
    if (refused_report != nullptr) *refused_report = parser.report();
    throw;
  }
  return line;
}

}  // namespace tandem::engine
