#include "app/session.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include <tandem/core/detail/desktop.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/engine/detail/team.hpp>

#include "app/settings.hpp"

namespace tandem::engine {
namespace {

AppOptions checked(AppOptions options) {
  if (options.turntable && !options.frames) {
    throw Error(ErrorCode::usage, "--turntable",
                "--turntable circles once over a run of known length. Add --frames N.");
  }
  if (options.fps < 1 || options.frames == 0U ||
      (options.size && std::min(options.size->x, options.size->y) < 1)) {
    throw Error(ErrorCode::usage, "", "the frames, their rate and their size must each be at least 1.");
  }
  if (options.headless && !options.frames) options.frames = 1;
  if (options.settings.empty()) options.settings = saved_settings_path(options.name);
  if (const std::shared_ptr<Team> team = options.team) team->adapt(options);
  DeviceOptions& device = options.bridge.device;
  device.profile = device.profile || !options.headless || options.overlay || !options.trace.empty() ||
                   !options.report.empty();
  return options;
}

void announce_to_team(Team& team, const std::string& program, const Failure& failure) {
  team.announce_failure(program, failure.message, failure.redacted, failure.exit_status());
}

}  // namespace

std::shared_ptr<Session> Session::open(AppOptions options) {
  const std::shared_ptr<Team> team = options.team;
  const std::string name = options.name;
  try {
    return std::make_shared<Session>(std::move(options));
  } catch (...) {
    if (team) announce_to_team(*team, name, describe_failure(std::current_exception()));
    throw;
  }
}

Session::Session(AppOptions options)
    : options_(checked(std::move(options))),
      controls_(options_),
      outputs_(options_),
      graphics_(options_, [this](Device& device) { outputs_.attach(device); }),
      loop_(options_, graphics_, controls_, outputs_) {
  options_.bridge.device.log =
      Logger([this, outer = options_.bridge.device.log](LogLevel level, std::string_view text) {
        // Notes on opening the device become debug messages, since the overlay and the report show the
        // result.
        if (level == LogLevel::debug || (level == LogLevel::info && graphics_.if_open() == nullptr))
          return outer.debug(text);
        if (level == LogLevel::info) return outer.info(text);
        controls_.overlay.notices.warn(std::string(text));
        outer.warning(text);
      });
  options_.bridge.device.on_hang = [this, programs = options_.bridge.device.on_hang](const Error& hang) {
    close_outputs_after_hang(hang);
    std::fflush(stdout);
    announce_failure(options_.name, hang.what());
    if (programs) programs(hang);
    // Destructors and exit handlers would call the driver.
    exit_at_once(1);
  };
  if (options_.team) {
    options_.team->open_device(options_.bridge.device, [this]() -> const DeviceInfo& {
      return graphics_.get().bridge.device().info();
    });
  }
}

const DeclaredParameter& Session::declare(std::string name, Control control,
                                          const ParameterOptions& options) {
  graphics_.require_not_closed();
  return controls_.parameters.declare(std::move(name), std::move(control), log(), options);
}

Frame* Session::next_frame() {
  if (stops_after_setup_) throw SetupFinished{};
  if (std::exchange(closed_in_frame_, false)) return nullptr;
  graphics_.require_not_closed();
  require_not_drawing();
  return loop_.next_frame();
}

void Session::draw_frame() {
  graphics_.require_not_closed();
  require_not_drawing();
  loop_.draw_frame_in_progress();
}

void Session::save_plots(const std::filesystem::path& path) {
  outputs_.save_plots(path, graphics_.get().renderer.plots().contents());
}

void Session::require_not_drawing() const {
  if (!loop_.is_drawing()) return;
  throw Error(ErrorCode::invalid_argument, options_.name,
              "a view's callback cannot close the App or begin a frame, because a frame is being drawn. Call "
              "App::quit to make that frame the last.");
}

void Session::check_finished_run() const {
  if (loop_.deferred_error()) std::rethrow_exception(loop_.deferred_error());
  if (controls_.playback.frame == 0 && graphics_.if_open() != nullptr) parameters().check_assignments(log());

  const std::string picture = (options_.screenshot.empty() ? options_.record : options_.screenshot).string();
  if (refuses_blank_ && !picture.empty() && !options_.overlay && loop_.drew_only_blank_frames() &&
      !loop_.threw() && !graphics_.is_interrupted())
    throw make_error(ErrorCode::invalid_argument, picture, "'{}' is not written: no frame drew anything.",
                     picture);
  // No output replaces an earlier one until all members have come this far.
  if (options_.team) options_.team->exchange("the end of the run", "");
}

void Session::close(const std::optional<std::string>& failure) {
  if (graphics_.is_closed()) return;
  if (!is_exiting_) require_not_drawing();
  Team* const team = options_.team.get();
  if (team == nullptr) return close_outputs_and_device(failure);
  try {
    if (failure) team->announce_failure(options_.name, *failure, redact(*failure), 1);
    close_outputs_and_device(failure);
    if (!failure) return static_cast<void>(team->exchange("the closing of the App", ""));
  } catch (...) {
    announce_to_team(*team, options_.name, describe_failure(std::current_exception()));
  }
  team->abort();
}

void Session::close_outputs_and_device(const std::optional<std::string>& failure) {
  Ending ending{.failure = failure ? std::optional(redact(*failure)) : std::nullopt};
  closed_in_frame_ = loop_.is_in_frame();
  loop_.leave(failure.has_value());
  std::exception_ptr error;
  try {
    if (!failure) check_finished_run();
  } catch (...) {
    error = std::current_exception();
    ending.failure = describe_failure(error).redacted;
  }
  ending.loop_threw = loop_.threw();
  ending.was_stopped = graphics_.is_interrupted();

  if (Graphics* const gpu = graphics_.if_open();
      gpu != nullptr && !ending.failure && !ending.loop_threw && !options_.report.empty())
    await_kernel_times(gpu->bridge.device());

  std::unique_ptr<Graphics> closing = graphics_.close();
  if (closing) outputs_.set_plots(closing->renderer.plots().whole_run());
  Bridge* const bridge = closing ? &closing->bridge : nullptr;
  if (is_exiting_) left_open_ = std::move(closing);
  outputs_.finish(bridge, std::move(ending));
  if (error) std::rethrow_exception(error);
}

void Session::close_outputs_after_hang(const Error& hang) {
  if (graphics_.is_closed()) return;
  // The program's logger may need a lock that the stuck thread holds, as Python's does.
  options_.bridge.device.log = Logger([this](LogLevel, std::string_view text) {
    std::fputs(fmt::format("{}: warning: {}\n", options_.name, text).c_str(), stderr);
  });
  try {
    Graphics* const gpu = graphics_.if_open();
    if (gpu != nullptr) {
      outputs_.keep_ledger(gpu->bridge.device());
      outputs_.set_plots(gpu->renderer.plots().whole_run());
    }
    outputs_.finish(gpu != nullptr ? &gpu->bridge : nullptr, {.failure = hang.redacted()});
  } catch (const std::exception& error) {
    log().warning(error.what());
  }
}

void Session::close_at_exit(std::optional<int> status) {
  is_exiting_ = true;
  if (!status) return close("the program called exit, and this system does not tell whether it had failed.");
  close(status == 0 ? std::nullopt : std::optional(fmt::format("the program called exit({}).", *status)));
}

}  // namespace tandem::engine
