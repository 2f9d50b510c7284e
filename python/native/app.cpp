// An App: opening and closing it, its outputs, and its budget.

#include <nanobind/stl/shared_ptr.h>

#include "bindings.hpp"

namespace tandem::python {
namespace {

/// A context, a device and a queue, as PyOpenCL's `int_ptr` gives them.
using OpenclHandles = std::array<std::uintptr_t, 3>;

void open_app(HostedApp* place, const std::string& name, const std::vector<nb::bytes>& flags,
              const std::filesystem::path& probe, const std::optional<OpenclHandles>& adopted,
              std::shared_ptr<RemoteScreen> screen,
              const std::optional<std::vector<std::filesystem::path>>& viewer_files) {
  HostedApp::close_dropped();
  std::vector<std::string> words;
  words.reserve(flags.size());
  for (const nb::bytes& flag : flags) words.emplace_back(flag.c_str(), flag.size());
  const Logger log = python_logger();
  // Python shows only warnings by default, and a user must learn that saved settings override the script.
  AppOptions options =
      options_from_flags(viewer_files ? viewer_info() : AppInfo{.name = name}, words,
                         Logger([log](LogLevel, std::string_view line) { log.warning(line); }));
  options.bridge.device.log = log;
  for (const std::filesystem::path& file : viewer_files.value_or(std::vector<std::filesystem::path>()))
    options.arguments.emplace("file", file.string());
  if (adopted) {
    options.bridge.context = {reinterpret_cast<cl_context>((*adopted)[0]),
                              reinterpret_cast<cl_device_id>((*adopted)[1]),
                              reinterpret_cast<cl_command_queue>((*adopted)[2])};
  }
  options.bridge.probe.program = probe;
  options.should_stop = is_interrupted;
  options.keep_picture = !options.is_interactive();
  options.screen = std::move(screen);
  new (place) HostedApp(std::move(options));
}

void save_picture(const HostedApp& app, const std::filesystem::path& path, glm::ivec2 size,
                  const BytesIn& pixels) {
  Picture picture{size.x, size.y, std::vector<Pixel>(pixels.size() / sizeof(Pixel))};
  std::ranges::copy(span_of(pixels), std::as_writable_bytes(std::span(picture.pixels)).begin());
  app->save_picture(path, picture);
}

OpenclHandles handles_of(const HostedApp& app) {
  const Device& device = app->device();
  return {reinterpret_cast<std::uintptr_t>(app->lend_context()),
          reinterpret_cast<std::uintptr_t>(device.info().id),
          reinterpret_cast<std::uintptr_t>(device.queue())};
}

}  // namespace

HostedApp::HostedApp(AppOptions options) : state_(std::make_unique<State>(std::move(options))) {}

HostedApp::State::~State() {
  try {
    app.close();
  } catch (const std::exception& error) {
    app.options().bridge.device.log.warning(error.what());
  }
}

// The GIL guards this list. It is never destroyed, because a thread that has ended cannot close its App.
std::vector<std::unique_ptr<HostedApp::State>>& HostedApp::dropped() {
  static auto* const states = new std::vector<std::unique_ptr<State>>;
  return *states;
}

// NOLINTNEXTLINE(bugprone-exception-escape): releasing the GIL throws only after a fork.
HostedApp::~HostedApp() {
  // Only its own thread has its GL context, and only between its calls.
  const bool can_close = state_->owner == std::this_thread::get_id() && !is_in_callback();
  if (is_forked() || (!state_->is_closed && !can_close)) {
    dropped().push_back(std::move(state_));
    return;
  }
  const GilRelease released;
  state_.reset();
}

void HostedApp::close_dropped() {
  std::vector<std::unique_ptr<State>> own;
  for (std::unique_ptr<State>& state : std::exchange(dropped(), {}))
    (state->owner == std::this_thread::get_id() ? own : dropped()).push_back(std::move(state));
  const GilRelease released;
  own.clear();
}

App& HostedApp::operator*() const {
  require_thread(state_->owner);
  return state_->app;
}

App& HostedApp::outside_callbacks() const {
  App& app = **this;
  if (!is_in_callback()) return app;
  throw Error(
      ErrorCode::invalid_argument, app.options().name,
      "a source, a step or another callback cannot close the App or end a frame, because Tandem is in "
      "the middle of a call. App.quit makes this frame the last.");
}

void HostedApp::close(const std::optional<std::string>& failure) {
  if (state_->is_closed) return;
  App& app = outside_callbacks();
  state_->is_closed = true;
  const std::function<void(Frame&)> viewer = std::exchange(state_->viewer, {});
  app.close(failure);
}

AppClass bind_app(nb::module_& module) {
  nb::class_<Reservation>(module, "Reservation").def("release", [](Reservation& charge) { charge = {}; });

  using Path = const std::filesystem::path&;
  using Self = const HostedApp&;
  AppClass app(module, "App");
  app.def("__init__", open_app, "name"_a, "flags"_a, "probe"_a, "adopted"_a.none(), "screen"_a.none(),
          "viewer_files"_a.none())
      .def("close", &HostedApp::close, "failure"_a.none(), WithoutGil())
      .def("is_closed", &HostedApp::is_closed)
      .def("is_interactive", [](Self self) { return self->options().is_interactive(); })
      .def("quit", [](Self self) { self->quit(); })
      .def(
          "camera", [](Self self, const std::string& name) -> Camera& { return self->camera(name); },
          nb::rv_policy::reference_internal)
      .def("picture", [](Self self) { return self->picture(); })
      .def("save_picture", save_picture, WithoutGil())
      .def(
          "save_plots", [](Self self, Path path) { self->save_plots(path); }, WithoutGil())
      .def(
          "notify", [](Self self, std::string text) { self->notify(std::move(text)); }, WithoutGil())
      .def(
          "report", [](Self self) { return self->report(); }, WithoutGil())
      .def(
          "device", [](Self self) { return self->device().info(); }, WithoutGil())
      .def("handles", handles_of, WithoutGil())
      .def(
          "transport", [](Self self) { return self->bridge().status(); }, WithoutGil())
      .def(
          "finish", [](Self self) { self->device().finish(); }, WithoutGil())
      .def(
          "memory", [](Self self) { return self->device().stats(); }, WithoutGil())
      .def(
          "buffers", [](Self self) { return self->device().buffers(); }, WithoutGil())
      .def(
          "set_budget",
          [](Self self, std::string_view text) { self->device().set_budget(Budget::parse(text)); },
          WithoutGil())
      .def(
          "set_host_budget",
          [](Self self, std::string_view text) { self->device().set_host_budget(Budget::parse(text)); },
          WithoutGil())
      .def(
          "reserve",
          [](Self self, std::string name, std::string_view size) {
            return self->device().reserve(std::move(name), parse_bytes(size));
          },
          WithoutGil());
  return app;
}

}  // namespace tandem::python
