#include <tandem/engine/app.hpp>

#include <fmt/core.h>

#include <cmath>
#include <exception>
#include <limits>

#include <tandem/core/paths.hpp>

#include "app/session.hpp"

namespace tandem {
namespace {

/// The file on disk that a path names. Nothing if it is among the shipped files only.
std::optional<std::filesystem::path> locate(const std::filesystem::path& file,
                                            std::span<const EmbeddedFile> shipped) {
  std::error_code absent;
  for (const std::filesystem::path& candidate : {file, executable_directory() / file}) {
    // Following links makes includes resolve beside the true file.
    if (std::filesystem::is_symlink(candidate, absent) && std::filesystem::exists(candidate, absent)) {
      return std::filesystem::canonical(candidate);
    }
    if (std::filesystem::exists(candidate, absent)) return candidate;
  }
  if (find_embedded(shipped, file.generic_string())) return std::nullopt;
  throw Error(
      ErrorCode::file_missing, file.string(),
      fmt::format("cannot find '{}' in the working directory or beside the program. Put it there, or compile "
                  "it in with tandem_ship in CMake.",
                  file.string()));
}

template <class T>
Parameter<T> declare_slider(engine::Session& session, std::string name, T value, T min, T max) {
  if (!(min <= value && value <= max) || !std::isfinite(static_cast<float>(max) - static_cast<float>(min))) {
    throw Error(
        ErrorCode::invalid_argument, name,
        fmt::format(
            "the slider '{}' starts at {}, outside its range of {} to {}. The order is value, min, max.",
            name, value, min, max));
  }
  const auto state = engine::make_parameter_state(value);
  session.declare(std::move(name), engine::SliderControl<T>{state, min, max});
  return Parameter<T>(state);
}

template <class Control, class T>
Parameter<T> declare_simple(engine::Session& session, std::string name, T value) {
  const auto state = engine::make_parameter_state(value);
  session.declare(std::move(name), Control{state});
  return Parameter<T>(state);
}

std::uint64_t declare_constant(engine::Session& session, std::string name, engine::Constant constant) {
  return std::get<engine::Constant>(session.declare(std::move(name), constant).control).value;
}

std::uint64_t default_for(const Device& device, ByDevice value) {
  return device.info().kind == DeviceKind::cpu ? value.cpu : value.gpu;
}

}  // namespace

FrameRange::Iterator& FrameRange::Iterator::operator++() {
  frame_ = session_->next_frame();
  return *this;
}

FrameRange::FrameRange(engine::Session& session)
    : session_(session), exceptions_at_start_(std::uncaught_exceptions()) {}

FrameRange::~FrameRange() { session_.leave_loop(std::uncaught_exceptions() == exceptions_at_start_); }

App::App(AppOptions options) : session_(std::make_unique<engine::Session>(std::move(options))) {}

App::~App() {
  try {
    close(std::uncaught_exceptions() > 0 ? std::optional<std::string>("the program threw an exception")
                                         : std::nullopt);
  } catch (const std::exception& error) {
    options().bridge.device.log.warning(error.what());
  }
}

engine::Session& engine::session_of(const App& app) { return *app.session_; }

const AppOptions& App::options() const { return session_->options(); }

std::optional<std::string> App::argument(const std::string& name) const {
  const auto found = options().arguments.find(name);
  return found != options().arguments.end() ? std::optional(found->second) : std::nullopt;
}

Bridge& App::bridge() { return session_->graphics().bridge; }

Program App::program(const std::filesystem::path& file, ProgramOptions options) {
  if (options.embedded.empty()) options.embedded = session_->options().files;
  const std::filesystem::path path = locate(file, options.embedded).value_or(file);
  Program program = device().program(path, std::move(options));
  session_->graphics().reloader.watch(
      file.string(), [program] { return program.files(); }, [program] { program.rebuild(); });
  return program;
}

Shader App::shader(const std::filesystem::path& vertex, const std::filesystem::path& fragment) {
  const std::span<const EmbeddedFile> shipped = options().files;
  const auto source = [shipped](const std::filesystem::path& file) {
    const std::optional<std::filesystem::path> on_disk = locate(file, shipped);
    return engine::GlslFile{on_disk.value_or(file), on_disk.has_value(), shipped};
  };
  engine::Reloader& reloader = session_->graphics().reloader;
  const auto program = std::make_shared<engine::ShaderProgram>(source(vertex), source(fragment));
  // The reloader is the program's owner, so it goes before the GL context does.
  reloader.watch(
      fragment.string(), [program] { return program->files(); }, [program] { program->rebuild(); });
  return Shader(program);
}

Parameter<float> App::slider(std::string name, float value, float min, float max) {
  return declare_slider(*session_, std::move(name), value, min, max);
}

Parameter<int> App::slider(std::string name, int value, int min, int max) {
  return declare_slider(*session_, std::move(name), value, min, max);
}

Parameter<int> App::whole_slider(std::string name, double value, double min, double max) {
  for (const double number : {value, min, max}) {
    if (number >= std::numeric_limits<int>::min() && number <= std::numeric_limits<int>::max()) continue;
    throw Error(
        ErrorCode::invalid_argument, name,
        fmt::format("the slider '{}' holds an int, which {:.0f} does not fit. Use App::count, or floats.",
                    name, number));
  }
  return slider(std::move(name), static_cast<int>(value), static_cast<int>(min), static_cast<int>(max));
}

Parameter<bool> App::checkbox(std::string name, bool value) {
  return declare_simple<engine::CheckboxControl>(*session_, std::move(name), value);
}

Parameter<int> App::choice(std::string name, std::vector<std::string> choices, int value) {
  const auto state = engine::make_parameter_state(value);
  state->check = [name, count = choices.size()](int index) {
    if (index >= 0 && static_cast<std::size_t>(index) < count) return;
    throw Error(
        ErrorCode::invalid_argument, name,
        fmt::format("the choice '{}' was given the index {}, but has {} choices.", name, index, count));
  };
  state->check(value);
  session_->declare(std::move(name), engine::ChoiceControl{state, std::move(choices)});
  return Parameter<int>(state);
}

Parameter<Color> App::color(std::string name, Color value) {
  return declare_simple<engine::ColorControl>(*session_, std::move(name), value);
}

Parameter<bool> App::button(std::string name) {
  return declare_simple<engine::ButtonControl>(*session_, std::move(name), false);
}

std::size_t App::count(std::string name, std::size_t value) {
  return declare_constant(*session_, std::move(name), {value, false});
}

std::size_t App::count(std::string name, ByDevice value) {
  return count(std::move(name), default_for(device(), value));
}

Bytes App::size(std::string name, Bytes value) {
  return declare_constant(*session_, std::move(name), {value, true});
}

Bytes App::size(std::string name, ByDevice value) {
  return size(std::move(name), default_for(device(), value));
}

Camera& App::camera(const std::string& name) { return session_->cameras().get(name); }

Frame* App::next_frame() { return session_->next_frame(); }

void App::quit() { session_->quit(); }

bool App::stop_requested() const { return session_->stop_requested(); }

void App::close(const std::optional<std::string>& failure) { session_->close(failure); }

}  // namespace tandem
