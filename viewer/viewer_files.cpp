// How files and sessions come into the viewer, and how the user is asked for their names.

#include <fmt/format.h>

#include <utility>

#include "command_line.hpp"
#include "saved_values.hpp"
#include "session_file.hpp"
#include "viewer.hpp"

namespace tandem::viewer {

void Viewer::open_command_line(const std::vector<HeldData>& held) {
  NamedFiles named = named_files(app_, only_);
  if (named.session) app_.argument("--stay-open") ? open(*named.session) : open_session(*named.session, true);
  for (Order& order : named.files) opener_.add(std::move(order));
  for (const HeldData& data : held)
    opener_.add(
        {.kind = data.volume ? FileKind::volume : FileKind::points, .is_required = true, .held = data});
  if (opener_.waiting().empty() && only_) add({.kind = only_}, type_of(*only_).generate(app_));
  // A window waits only a moment, so that a file which cannot be read seldom opens one.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  const auto may_wait = [&] {
    return !app_.options().is_interactive() || std::chrono::steady_clock::now() < deadline;
  };
  while (!opener_.waiting().empty() && !app_.stop_requested() && may_wait())
    take_opened(std::chrono::milliseconds(50));
}

void Viewer::open(const std::filesystem::path& path) {
  if (only_ || !is_session(path))
    return opener_.add({.path = path, .kind = only_, .flags = machine_flags(app_)});
  attempt([&] { open_session(path, false); });
}

void Viewer::open_session(const std::filesystem::path& path, bool is_required) {
  SavedSession session = read_session(path);
  shown_ = SceneParameters(app_, false, session.scene, path.string());
  for (const auto& [replaced, shown] : session.transfer_functions) app_.transfer_edits()[replaced] = shown;
  opener_.cancel();
  figures_.cancel();
  scene_.clear();
  scene_.set_unit(session.unit);
  tools_ = {};
  tools_.measurements = std::move(session.measurements);
  session_camera_ = saved_camera(session.scene, "camera");
  for (Order& order : session.files) {
    order.flags.merge(machine_flags(app_));
    order.is_required = is_required;
    opener_.add(std::move(order));
  }
}

void Viewer::save_session(const std::filesystem::path& path) {
  if (scene_.empty() || !opener_.waiting().empty())
    throw Error(ErrorCode::usage, path.string(),
                "the session is not saved, because its files are not open yet.");
  SavedSession session{.scene = shown_.group.values(),
                       .unit = scene_.unit(),
                       .measurements = tools_.measurements,
                       .transfer_functions = app_.transfer_edits()};
  save_camera(app_.camera(), "camera", session.scene);
  for (const Scene::Entry& entry : scene_.entries()) {
    if (entry.file->path().empty())
      throw Error(ErrorCode::usage, path.string(),
                  "the session is not saved, because it can hold only files. Close other data first.");
    session.files.push_back(
        {.path = entry.file->path(), .kind = entry.kind, .flags = entry.flags, .state = entry.file->state()});
  }
  write_session(path, session);
  app_.notify(fmt::format("saved the session to '{}'", path.string()));
}

void Viewer::take_opened(std::chrono::milliseconds patience) {
  while (const std::optional<Opener::Result> result = opener_.poll(scene_.unit(), patience)) {
    const auto take = [&] {
      if (result->failure) std::rethrow_exception(result->failure);
      add(result->order, result->make);
    };
    if (result->order.is_required) {
      take();
    } else {
      attempt(take);
    }
  }
}

void Viewer::add(const Order& order, const FileMaker& make) {
  FileContext context{.app = app_,
                      .path = order.path,
                      .held_name = order.held.name(),
                      .number = ++opened_count_,
                      .origin = order.state ? order.origin : app_.options().settings.string(),
                      .is_narrow = only_.has_value()};
  // Nothing tells whether held data is that for which settings were saved.
  if (context.held_name.empty())
    context.saved = order.state ? *order.state : file_settings_.of(order.path, order.flags);
  std::unique_ptr<SceneFile> file;
  std::optional<Camera> camera;
  try {
    file = make(context);
    camera = order.state ? session_camera_ : camera_kept_for(*file, context.saved);
  } catch (const Error& error) {
    // Settings that were found automatically must not keep a file from opening.
    if (order.state || !context.saved.contains(error.resource())) throw;
    app_.options().bridge.device.log.warning(
        fmt::format("{}: {} The file's saved settings are ignored.", context.origin, error.what()));
    context.saved.clear();
    file = make(context);
  }
  // Generated data only stands in for a file.
  if (only_ && !scene_.empty() && scene_.entries().front().file->path().empty())
    close(scene_.entries().front().file.get());
  // People choose all the slices of a series, or a header together with its voxels.
  if (const std::set<std::filesystem::path> members = file->members(); members.size() > 1)
    opener_.skip(members);
  scene_.add({.file = std::move(file), .kind = *order.kind, .flags = order.flags});
  if (scene_.entries().size() == 1) {
    app_.camera() = camera.value_or(first_camera_of(scene_));
    apply_first_view(shown_, scene_, app_.camera());
  } else if (!order.state || !session_camera_) {
    app_.camera().distance = 0.0f;
    // The first file may have had no depth.
    app_.camera().mode = CameraMode::automatic;
  }
}

void Viewer::ask(const FileDialogOptions& options, PathAction action) {
  if (dialog_) return;
  on_answer_ = std::move(action);
  attempt([&] { dialog_.emplace(options); });
}

void Viewer::ask_to_open(FileDialogOptions::Wants wants) {
  FileDialogOptions options{
      .title = wants == FileDialogOptions::Wants::folder ? "Open a folder" : "Open files", .wants = wants};
  if (const SceneFile* file = scene_.selected(); file != nullptr && !file->path().empty())
    options.start = std::filesystem::absolute(file->path()).parent_path() / "";
  ask(options, [this](const std::filesystem::path& path) { open(path); });
}

void Viewer::ask_to_save(const std::string& title, const std::string& extension, const PathAction& action) {
  const std::string& name = scene_.entries().front().file->name();
  ask({.title = title,
       .wants = FileDialogOptions::Wants::new_file,
       .start = name.substr(0, name.find('.', 1)) + extension},
      [extension, action](const std::filesystem::path& path) {
        if (path.has_extension()) return action(path);
        // The dialog has asked nothing about a file of the longer name.
        const std::string longer = path.string() + extension;
        if (std::filesystem::exists(longer))
          throw Error(ErrorCode::usage, longer,
                      fmt::format("'{}' exists. To replace it, choose it by its whole name.", longer));
        action(longer);
      });
}

void Viewer::take_answer() {
  if (!dialog_) return;
  std::optional<std::vector<std::filesystem::path>> paths;
  if (attempt([&] { paths = dialog_->answer(); }) && !paths) return;
  dialog_.reset();
  for (const std::filesystem::path& path : paths.value_or(std::vector<std::filesystem::path>()))
    attempt([&] { on_answer_(path); });
}

}  // namespace tandem::viewer
