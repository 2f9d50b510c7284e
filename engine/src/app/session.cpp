#include "app/session.hpp"

#include <fmt/format.h>
#include <glad/gl.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include <tandem/compute/detail/device_calls.hpp>

#include "app/camera_control.hpp"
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
  DeviceOptions& device = options.bridge.device;
  device.profile = device.profile || !options.headless || options.overlay || !options.trace.empty();
  return options;
}

/// In steps of a quarter, so that resizing a window seldom builds the font again.
float interface_scale(const AppOptions& options, const std::optional<Window>& window, glm::ivec2 size) {
  const float by_height = std::floor(static_cast<float>(size.y) / 1080.0f * 4.0f) / 4.0f;
  return options.scale.value_or(
      std::clamp(std::max(by_height, window ? window->content_scale() : 1.0f), 1.0f, 8.0f));
}

}  // namespace

Session::Session(AppOptions options)
    : options_(checked(std::move(options))),
      parameters_(options_.parameters),
      cameras_(options_.cameras, options_.turntable),
      outputs_(options_) {
  overlay_.visible = !options_.headless || options_.overlay;
  options_.bridge.device.log =
      Logger([this, outer = options_.bridge.device.log](LogLevel level, std::string_view text) {
        // How the device was opened is for the overlay and the report to tell.
        if (level == LogLevel::debug || (level == LogLevel::info && !graphics_)) return outer.debug(text);
        if (level == LogLevel::info) return outer.info(text);
        overlay_.add_warning(text);
        outer.warning(text);
      });
}

Graphics& Session::graphics() {
  if (closed_) throw Error(ErrorCode::closed, options_.name, "the App has been closed.");
  if (!graphics_) {
    graphics_ = std::make_unique<Graphics>(options_);
    outputs_.attach(graphics_->bridge.device());
    const TransportStatus& transport = graphics_->bridge.status();
    if (transport.active == TransportKind::host_copy && !options_.bridge.transport &&
        graphics_->bridge.device().info().kind != DeviceKind::cpu) {
      log().info(
          fmt::format("copying through the host, which is slower than sharing ({})", transport.reason));
    }
  }
  return *graphics_;
}

const DeclaredParameter& Session::declare(std::string name, Control control) {
  return parameters_.declare(std::move(name), std::move(control), log());
}

bool Session::has_lost_display() const {
  return lost_display_ || (graphics_ && graphics_->surface.window && graphics_->surface.window->is_lost());
}

bool Session::is_stopped_from_outside() const {
  return (options_.should_stop && options_.should_stop()) || has_lost_display();
}

bool Session::stop_requested() const {
  return is_stopped_from_outside() ||
         (graphics_ && graphics_->surface.window && graphics_->surface.window->close_requested());
}

Frame* Session::next_frame() {
  if (rehearsing_) throw RehearsalEnded{};
  try {
    if (frame_) end_frame();
    if (is_last_) return nullptr;
    if (playback_.frame == 0) {
      parameters_.check_assignments(log());
      // By now the program has opened its inputs.
      outputs_.check_replacements();
    }
    begin_frame();
  } catch (...) {
    // A frame that broke off halfway leaves nothing that another could start from.
    leave_loop(false);
    throw;
  }
  return &*frame_;
}

void Session::begin_frame() {
  Graphics& gpu = graphics();
  std::optional<Window>& window = gpu.surface.window;
  glm::ivec2 size = options_.size.value_or(default_size);
  if (window) {
    const Journal::Span span(detail::journal_of(gpu.bridge.device()), Activity::wait);
    window->wait_while_minimised([this] { return stop_requested(); });
    input_ = window->poll();
    // However many resize events came, only the size after the last of them is seen.
    size = options_.record.empty() || playback_.frame == 0 ? window->size() : gpu.renderer.setup().size;
    gpu.window_charge.resize(Bytes{8} * size.x * size.y);
  }
  if (options_.is_interactive()) gpu.reloader.poll(log());

  // A stall, such as a rebuild, must not reach the simulation as one huge step.
  const Clock::time_point now = Clock::now();
  const double fixed_step = 1.0 / options_.fps;
  const double elapsed =
      playback_.frame == 0 ? fixed_step : std::chrono::duration<double>(now - frame_start_).count();
  frame_start_ = now;
  const float scale = interface_scale(options_, window, size);
  gpu.interface.begin_frame(size, scale);
  if (ImGui::GetIO().WantTextInput) input_.keys.clear();
  handle_keys();
  playback_.begin_frame(options_.is_interactive() && !playback_.paused ? std::min(elapsed, 0.05)
                                                                       : fixed_step);

  detail::set_profiling(gpu.bridge.device(), overlay_.visible || !options_.trace.empty());
  gpu.renderer.begin_frame(
      {.size = size, .scale = scale, .time = playback_.time, .background = options_.background});
  frame_ =
      Frame(*this, gpu.viewports.begin_frame(stage(size, scale), input_, ImGui::GetIO().WantCaptureMouse));
}

PixelRect Session::stage(glm::ivec2 size, float scale) const {
  // Views stand beside the overlay, unless that leaves them little room or would leave a gap in a file.
  const auto width = static_cast<int>(Overlay::width(scale));
  const bool leaves_gap = !options_.overlay && !(options_.screenshot.empty() && options_.record.empty());
  const int left = overlay_.visible && !leaves_gap && size.x > 2 * width ? width : 0;
  return {{left, 0}, {size.x - left, size.y}};
}

void Session::handle_keys() {
  const auto pressed = [&](char key) { return input_.key(key).pressed; };
  if (input_.key(Key::control).down) {
    if (pressed('s')) save_settings();
    if (pressed('q')) quit();
    return;
  }
  if (pressed(' ')) playback_.paused = !playback_.paused;
  if (pressed('.')) playback_.step();
  if (pressed('f')) cameras_.go_home();
  if (pressed('h')) overlay_.visible = !overlay_.visible;
}

Session::Content Session::frame_content() const {
  Content content = Content::nothing;
  for (const ViewportState* viewport : graphics_->viewports.in_order()) {
    if (!viewport->views.empty()) return Content::views;
    if (!viewport->corner_text.empty()) content = Content::text;
  }
  return content;
}

void Session::drop_frame() {
  graphics_->viewports.end_frame();
  graphics_->bridge.end_frame();
  outputs_.keep_ledger(graphics_->bridge.device());
}

void Session::end_frame() {
  Graphics& gpu = *graphics_;
  frame_.reset();
  detail::stop_watching_for_changes(gpu.bridge.device());
  const Content content = frame_content();
  const bool is_blank = content == Content::nothing;
  // A program that leaves the loop before it draws has not made a frame, and the one before is its last.
  const bool is_cut_short =
      is_last_ && (content < shown_ || (playback_.frame == 0 && is_blank && plots_.is_empty()));
  if (!options_.screenshot.empty() && content < shown_ && (is_cut_short || is_blank)) {
    gpu.renderer.finish_checks();
    outputs_.set_screenshot(shown_is_final_ ? std::optional(gpu.renderer.read_picture()) : std::nullopt);
  }
  if (is_cut_short) return drop_frame();
  if (!is_blank) outputs_.set_screenshot(std::nullopt);
  has_shown_content_ = has_shown_content_ || !is_blank;

  is_last_ = is_last_ || playback_.frame + 1 == options_.frames || stop_requested();
  FrameSetup setup = gpu.renderer.setup();
  setup.exact = outputs_.wants_picture(is_last_);
  setup.may_be_saved = !options_.screenshot.empty();
  gpu.renderer.begin_frame(setup);

  gpu.viewports.drop_unused();
  aim_cameras();
  draw_views();
  if (is_last_) gpu.renderer.finish_checks();
  describe_frame();
  present(is_last_ && !(is_blank && has_shown_content_));
  shown_ = content;
  shown_is_final_ = gpu.renderer.is_refined();

  gpu.bridge.end_frame();
  if (is_last_) outputs_.keep_ledger(gpu.bridge.device());
  gpu.viewports.end_frame();
  outputs_.end_frame(Clock::now() - frame_start_);
  if (options_.turntable) cameras_.turn(360.0f / static_cast<float>(*options_.frames));
  ++playback_.frame;
  plots_.forget_unused(playback_.frame);
}

// A signal leaves a picture time to be finished, but does not wait for the rest of a huge file.
void Session::draw_views() {
  constexpr std::chrono::seconds grace(2);
  Renderer& renderer = graphics_->renderer;
  Clock::time_point last_wanted = Clock::now();
  renderer.draw(graphics_->viewports.in_order(), [&] {
    if (!options_.should_stop || !options_.should_stop()) last_wanted = Clock::now();
    return Clock::now() - last_wanted > grace;
  });
  if (!renderer.setup().exact || renderer.is_refined()) return;
  is_last_ = true;
  log().warning("stopped before the last picture was complete, so it is not saved");
}

void Session::aim_cameras() {
  Graphics& gpu = *graphics_;
  for (ViewportState* viewport : gpu.viewports.in_order()) {
    Camera& camera = cameras_.get(viewport->camera);
    const glm::vec2 size(viewport->rect.size);
    if (viewport->views.empty()) continue;
    cameras_.aim(viewport->camera, size.x / size.y, [&] {
      std::optional<Bounds> all;
      for (const ViewportState* other : gpu.viewports.in_order()) {
        if (other->camera == viewport->camera) all = united(all, gpu.renderer.bounds(*other));
      }
      return all;
    });
    if (!gpu.viewports.is_drag_claimed()) {
      steer(camera, gpu.viewports.pointer(*viewport, camera), viewport->rect.size,
            input_.key(Key::shift).down);
    }
  }
  for (ViewportState* viewport : gpu.viewports.in_order())
    viewport->look_through(cameras_.get(viewport->camera));
}

std::optional<Pick> Session::pick(ViewportState& viewport, glm::vec2 pixel) {
  Renderer& renderer = graphics().renderer;
  // A copy is aimed, since views that are still to come may widen the true camera's first look.
  Cameras preview = cameras_.copy_of(viewport.camera);
  const glm::vec2 size(viewport.rect.size);
  preview.aim(viewport.camera, size.x / size.y, [&] { return renderer.bounds(viewport); });
  viewport.look_through(preview.get(viewport.camera));
  return renderer.pick(viewport, pixel);
}

void Session::describe_frame() {
  Graphics& gpu = *graphics_;
  const Journal::Span span(detail::journal_of(gpu.bridge.device()), Activity::draw);
  const FrameSetup& setup = gpu.renderer.setup();
  const bool shows_overlay = overlay_.visible && (!setup.exact || options_.overlay);
  const float covered = shows_overlay ? Overlay::width(setup.scale) : 0.0f;
  std::vector<PixelRect> bars;
  for (const ViewportState* viewport : gpu.viewports.in_order()) {
    Canvas canvas(Interface::annotations(), viewport->rect, setup.background, setup.scale, covered);
    gpu.renderer.annotate(*viewport, canvas);
    bars.insert(bars.end(), canvas.bar_panels().begin(), canvas.bar_panels().end());
  }
  {
    Canvas canvas(Interface::annotations(), {.size = setup.size}, setup.background, setup.scale, covered);
    plots_.draw(canvas, bars);
  }

  parameters_.settle();
  overlay_.draw({.name = options_.name,
                 .bridge = gpu.bridge,
                 .parameters = parameters_,
                 .playback = playback_,
                 .scale = setup.scale,
                 .build_failures = gpu.reloader.failures(),
                 .view_controls =
                     [&] {
                       for (const ViewportState* viewport : gpu.viewports.in_order())
                         gpu.renderer.controls(*viewport);
                     },
                 .save = [this] { save_settings(); }});
}

void Session::present(bool is_screenshot) {
  Graphics& gpu = *graphics_;
  Journal& journal = detail::journal_of(gpu.bridge.device());
  std::optional<Window>& window = gpu.surface.window;
  if (window) {
    const Journal::Span span(journal, Activity::wait);
    window->wait_for_monitor([this] { return stop_requested(); });
  }
  std::optional<Picture> picture;
  {
    const Journal::Span span(journal, Activity::draw);
    const bool captures = gpu.renderer.setup().exact && gpu.renderer.is_refined();
    gpu.interface.end_frame();
    gpu.interface.draw(Interface::Part::annotations);
    if (options_.overlay) gpu.interface.draw(Interface::Part::windows);
    if (captures) picture = gpu.renderer.read_picture();
    if (!window) {
      // With no window to pace it, GL would fall behind, and frame times would leave drawing out.
      glFinish();
    } else if (!window->is_lost()) {
      const glm::ivec2 corner = window->bind(gpu.renderer.setup().size);
      gpu.renderer.show_picture(corner);
      // The overlay goes onto the window alone, as the picture may yet become the screenshot.
      if (!options_.overlay) gpu.interface.draw(Interface::Part::windows, corner);
    }
  }
  const Journal::Span span(journal, Activity::wait);
  if (window) window->present();
  if (picture) outputs_.record(*picture);
  if (is_screenshot) outputs_.set_screenshot(std::move(picture));
}

void Session::save_settings() {
  AppOptions current = options_;
  current.bridge.device.memory = graphics_->bridge.device().memory_options();
  current.transfer_functions = graphics_->renderer.transfer_edits();
  if (graphics_->surface.window) current.size = graphics_->surface.window->size();
  try {
    write_settings(current, cameras_.all(), parameters_);
    overlay_.save_result = fmt::format("Saved to {}", current.settings.string());
    log().info(fmt::format("saved the settings to '{}'", current.settings.string()));
  } catch (const Error& error) {
    overlay_.save_result.clear();
    log().warning(error.what());
  }
}

void Session::leave_loop(bool is_whole) noexcept {
  is_last_ = true;
  loop_threw_ = loop_threw_ || !is_whole;
  try {
    if (frame_ && is_whole) end_frame();
    if (graphics_ && is_whole) graphics_->renderer.finish_checks();
    if (graphics_) outputs_.keep_ledger(graphics_->bridge.device());
  } catch (...) {
    deferred_error_ = std::current_exception();
  }
  frame_.reset();
}

void Session::require_content() const {
  const std::string path = (options_.screenshot.empty() ? options_.record : options_.screenshot).string();
  const bool is_blank = playback_.frame != 0 && !has_shown_content_ && plots_.is_empty() && !options_.overlay;
  if (path.empty() || !is_blank || loop_threw_ || is_stopped_from_outside()) return;
  throw Error(ErrorCode::invalid_argument, path,
              fmt::format("'{}' is not written: no frame drew anything.", path));
}

void Session::close(const std::optional<std::string>& failure) {
  if (closed_) return;
  Ending ending{.failure = failure ? std::optional(redact(*failure)) : std::nullopt};
  leave_loop(!failure);
  std::exception_ptr error;
  try {
    if (!failure && deferred_error_) std::rethrow_exception(deferred_error_);
    if (!failure && playback_.frame == 0 && graphics_) parameters_.check_assignments(log());
    if (!failure && refuses_blank_) require_content();
  } catch (...) {
    error = std::current_exception();
    ending.failure = describe_failure(error).redacted;
  }
  ending.loop_threw = loop_threw_;
  ending.was_stopped = is_stopped_from_outside();
  lost_display_ = has_lost_display();
  if (lost_display_) {
    log().warning(
        fmt::format("the {} has ended, so the run stops here", graphics_->surface.window->server_name()));
  }

  closed_ = true;
  Bridge* const bridge = graphics_ ? &graphics_->bridge : nullptr;
  const std::unique_ptr<Graphics> closing = is_exiting_ ? nullptr : std::move(graphics_);
  outputs_.finish(bridge, std::move(ending));
  if (error) std::rethrow_exception(error);
}

void Session::close_at_exit(int status) {
  is_exiting_ = true;
  close(status == 0 ? std::nullopt : std::optional(fmt::format("the program called exit({}).", status)));
}

}  // namespace tandem::engine
