#include <tandem/engine/app.hpp>

#include <algorithm>
#include <exception>
#include <limits>

#include <tandem/compute/detail/weak_program.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/paths.hpp>

#include "app/session.hpp"
#include "util/internals.hpp"

namespace tandem {
namespace {

/// Where a kernel or shader is read from.
struct Location {
  /// The path on disk, or the file's name among the shipped files.
  std::filesystem::path path;
  bool on_disk = false;
};

Location on_disk(const std::filesystem::path& path) {
  // A symbolic link is followed, so that includes are found beside the real file.
  return {std::filesystem::is_symlink(path) ? std::filesystem::canonical(path) : path, true};
}

/// The working directory comes last: it holds the user's data, which must not replace the program's code.
Location locate(const std::filesystem::path& file, std::span<const EmbeddedFile> shipped, const Logger& log) {
  std::error_code absent;
  const std::filesystem::path beside = executable_directory() / file;
  std::optional<Location> own;
  if (std::filesystem::exists(beside, absent)) {
    own = on_disk(beside);
  } else if (find_embedded(shipped, file.lexically_normal().generic_string())) {
    own = {file.lexically_normal(), false};
  }
  const bool is_here = std::filesystem::exists(file, absent);
  if (own && is_here && !std::filesystem::equivalent(file, beside, absent)) {
    log.warning(
        fmt::format("using the program's own '{}', not the one in the working directory", file.string()));
  }
  if (own) return *own;
  if (is_here) return on_disk(file);
  throw make_error(ErrorCode::file_missing, file.string(),
                   "cannot find '{}' beside the program or in the working directory. Put it there, or "
                   "compile it in with tandem_ship in CMake.",
                   file.string());
}

std::uint64_t declare_constant(engine::Session& session, std::string name, engine::Constant constant,
                               const ParameterOptions& options) {
  return std::get<engine::Constant>(session.declare(std::move(name), constant, options).control).value;
}

std::uint64_t default_for(const Device& device, ByDevice value) {
  return device.info().kind == DeviceKind::cpu ? value.cpu : value.gpu;
}

}  // namespace

FrameRange::Iterator& FrameRange::Iterator::operator++() {
  const std::shared_ptr<engine::Session> session = session_.lock();
  if (!session) throw Error(ErrorCode::closed, "App", "the App was destroyed before its frame loop ended.");
  frame_ = session->next_frame();
  return *this;
}

FrameRange::FrameRange(std::weak_ptr<engine::Session> session)
    : session_(std::move(session)), exceptions_at_start_(std::uncaught_exceptions()) {}

FrameRange::~FrameRange() {
  if (const std::shared_ptr<engine::Session> session = session_.lock())
    session->loop().leave(std::uncaught_exceptions() != exceptions_at_start_);
}

App::App(AppOptions options) : session_(engine::Session::open(std::move(options))) {}

App::~App() {
  try {
    close(std::uncaught_exceptions() > 0 ? std::optional<std::string>("the program threw an exception")
                                         : std::nullopt);
  } catch (...) {
    options().bridge.device.log.warning(engine::describe_failure(std::current_exception()).message);
  }
}

engine::Session& engine::Internals::session(const App& app) { return *app.session_; }

const AppOptions& App::options() const { return session_->options(); }

std::optional<std::string> App::argument(const std::string& name) const {
  const std::vector<std::string> all = arguments(name);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

std::vector<std::string> App::arguments(const std::string& name) const {
  std::vector<std::string> values;
  for (auto [given, end] = options().arguments.equal_range(name); given != end; ++given)
    values.push_back(given->second);
  return values;
}

Bridge& App::bridge() { return session_->graphics().get().bridge; }

cl_context App::lend_context() {
  engine::Graphics& graphics = session_->graphics().get();
  cl_context context = graphics.bridge.device().context();
  const std::span<const Verdict> verdicts = graphics.bridge.verdicts();
  if (std::ranges::find(verdicts, TransportKind::gl_sharing, &Verdict::transport)->works)
    graphics.surface.outlive(context);
  return context;
}

Program App::program(const std::filesystem::path& file, ProgramOptions options) {
  if (options.embedded.empty()) options.embedded = session_->options().files;
  const Location location = locate(file, options.embedded, session_->options().bridge.device.log);
  Program program = device().program(location.path, std::move(options));
  const detail::WeakProgram weak(program);
  session_->graphics().get().reloader.watch({.name = file.string(),
                                             .handle = weak.handle(),
                                             .files = [weak] { return weak.lock().files(); },
                                             .rebuild = [weak] { weak.lock().rebuild(); },
                                             .launch_failure = [weak] { return weak.launch_failure(); }});
  return program;
}

Shader App::shader(const std::filesystem::path& vertex, const std::filesystem::path& fragment) {
  const std::span<const EmbeddedFile> shipped = options().files;
  const auto source = [&](const std::filesystem::path& file) {
    const Location location = locate(file, shipped, options().bridge.device.log);
    return engine::GlslFile{location.path, location.on_disk, shipped};
  };
  engine::Reloader& reloader = session_->graphics().get().reloader;
  const auto program = std::make_shared<engine::ShaderProgram>(source(vertex), source(fragment), "",
                                                               options().bridge.device.log);
  // The reloader owns the GL program, so that it is deleted on this thread and before the GL context. The
  // copies of the Shader share only `handle`, which tells the reloader when the last of them has gone.
  const auto handle = std::make_shared<bool>();
  reloader.watch({.name = fragment.string(),
                  .handle = handle,
                  .files = [program] { return program->files(); },
                  .rebuild = [program] { program->rebuild(); }});
  return {program, handle};
}

Parameter<int> App::whole_slider(std::string name, double value, double min, double max,
                                 const ParameterOptions& options) {
  for (const double number : {value, min, max}) {
    if (number >= std::numeric_limits<int>::min() && number <= std::numeric_limits<int>::max()) continue;
    throw make_error(ErrorCode::invalid_argument, name,
                     "the slider '{}' holds an int, which {:.0f} does not fit. Use App::count, or floats.",
                     name, number);
  }
  return slider(std::move(name), static_cast<int>(value), static_cast<int>(min), static_cast<int>(max),
                options);
}

std::size_t App::count(std::string name, std::size_t value, const ParameterOptions& options) {
  return declare_constant(*session_, std::move(name), {value, false}, options);
}

std::size_t App::count(std::string name, ByDevice value, const ParameterOptions& options) {
  return count(std::move(name), default_for(device(), value), options);
}

Bytes App::size(std::string name, Bytes value, const ParameterOptions& options) {
  return declare_constant(*session_, std::move(name), {value, true}, options);
}

Bytes App::size(std::string name, ByDevice value, const ParameterOptions& options) {
  return size(std::move(name), default_for(device(), value), options);
}

Camera& App::camera(const std::string& name) { return session_->controls().cameras.get(name); }

void App::save_plots(const std::filesystem::path& path) { session_->save_plots(path); }

void App::save_picture(const std::filesystem::path& path, const Picture& picture) {
  session_->outputs().save_picture(path, picture);
}

void App::check_output(const std::filesystem::path& path, std::string_view signature,
                       std::string_view kind) const {
  session_->outputs().check_own_file(path, signature, kind);
}

void App::extend_overlay(OverlayExtension extension) {
  session_->controls().extension = std::move(extension);
}

void App::notify(std::string text) {
  if (!text.empty()) session_->controls().confirm(std::move(text));
}

TextValues& App::transfer_edits() { return session_->graphics().get().renderer.transfer_edits(); }

Frame* App::next_frame() { return session_->next_frame(); }

void App::draw_frame() { session_->draw_frame(); }

const Picture& App::picture() const { return session_->outputs().last_picture(); }

std::string App::report() { return session_->outputs().report_so_far(bridge()); }

void App::quit() { session_->loop().quit(); }

bool App::stop_requested() const { return session_->graphics().stop_requested(); }

void App::close(const std::optional<std::string>& failure) { session_->close(failure); }

}  // namespace tandem
