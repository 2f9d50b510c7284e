#include "app/frame_loop.hpp"

#include <fmt/format.h>
#include <glad/gl.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <list>
#include <utility>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/engine/detail/team.hpp>

#include "app/team_controls.hpp"
#include "output/numbered_screenshot.hpp"
#include "util/internals.hpp"

namespace tandem::engine {
namespace {

/// The scale of text and lines. It changes in steps of a quarter, so that resizing seldom rebuilds the font.
float interface_scale(const AppOptions& options, float desktop_scale, glm::ivec2 size) {
  const float by_height = std::floor(static_cast<float>(size.y) / 1080.0f * 4.0f) / 4.0f;
  return options.scale.value_or(std::clamp(std::max(by_height, desktop_scale), 1.0f, 8.0f));
}

Error no_room_for_screenshot(const std::string& file) {
  return {ErrorCode::over_budget, file,
          "the budget has no room for the picture at full resolution, which a screenshot needs. Raise the "
          "budget, "
          "or make the window smaller."};
}

}  // namespace

void FrameLoop::draw_frame_in_progress() {
  try {
    if (is_in_frame()) end_frame();
  } catch (...) {
    // A frame that failed halfway leaves the renderer in no state to draw another.
    leave(true);
    throw;
  }
}

Frame* FrameLoop::next_frame() {
  draw_frame_in_progress();
  if (is_last_) return nullptr;
  try {
    if (controls_.playback.frame == 0) {
      controls_.parameters.check_assignments(options_.bridge.device.log);
      // The program has opened its inputs by now, so an output that would replace one can be refused.
      outputs_.check_replacements();
    }
    begin_frame();
  } catch (...) {
    leave(true);
    throw;
  }
  return &*frame_;
}

void FrameLoop::begin_frame() {
  Graphics& gpu = graphics_.get();
  Device& device = gpu.bridge.device();
  Window* const window = gpu.surface.window();
  glm::ivec2 size = options_.size.value_or(default_size);
  float desktop_scale = 1.0f;
  if (window != nullptr) {
    const Journal::Span span(detail::journal_of(device), Activity::wait);
    window->wait_while_minimised([this] { return graphics_.stop_requested(); });
    controls_.input = window->poll();
    size = window->size();
    desktop_scale = window->content_scale();
  } else if (RemoteDisplay* const remote = gpu.surface.remote()) {
    controls_.input = remote->poll();
    size = remote->size.value_or(size);
    desktop_scale = remote->scale;
  }
  // A recording keeps the size of its first frame.
  if (!options_.record.empty() && controls_.playback.frame != 0) size = gpu.renderer.size();
  gpu.reloader.forget_unused();
  if (options_.is_interactive()) gpu.reloader.poll(options_.bridge.device.log);
  if (gpu.build_notice) gpu.build_notice->end();

  const Clock::time_point now = Clock::now();
  const std::chrono::duration<double> elapsed = now - std::exchange(frame_start_, now);
  const float scale = interface_scale(options_, desktop_scale, size);
  gpu.widgets.begin_frame(size, scale);
  const bool follows = options_.team && !options_.team->leads();
  if (!follows && controls_.handle_keys(gpu)) quit();
  controls_.playback.begin_frame(time_step(elapsed.count()));

  detail::set_profiling(device, controls_.overlay.visible || outputs_.wants_timings());
  FrameStart start{.setup = {.size = size,
                             .scale = scale,
                             .time = controls_.playback.time,
                             .background = options_.background,
                             .may_be_saved = options_.wants_last_picture(),
                             .may_be_late = options_.is_interactive()},
                   .area = controls_.viewport_area(size, gpu.widgets.scale()),
                   .overlay_has_mouse = ImGui::GetIO().WantCaptureMouse};
  if (options_.team) start = share_controls(*options_.team, controls_, start);
  // Kernels that the leader reloads must change in all members.
  if (follows && start.setup.may_be_late) gpu.reloader.poll(options_.bridge.device.log);
  gpu.renderer.begin_frame(start.setup, gpu.widgets.text());
  ViewportState& whole =
      gpu.renderer.viewports().begin_frame(start.area, controls_.input, start.overlay_has_mouse);
  context_ = std::make_shared<FrameContext>(FrameContext{gpu.renderer, controls_, &controls_.parameters});
  frame_ = Internals::frame(context_, whole);
}

double FrameLoop::time_step(double elapsed) const {
  const double fixed_step = 1.0 / options_.fps;
  if (!options_.is_interactive() || controls_.playback.paused) return fixed_step;
  // A stall, such as a kernel's rebuild, must not reach the simulation as one huge step.
  return std::min(controls_.playback.frame == 0 ? fixed_step : elapsed, 0.05);
}

void FrameLoop::end_frame() {
  Graphics& gpu = graphics_.get();
  context_->accepts_views = false;
  detail::stop_watching_for_changes(gpu.bridge.device());
  if (TeamDrawing* const team = gpu.renderer.team()) {
    is_last_ = team->meet(gpu.renderer.viewports().in_order(), is_last_ || graphics_.stop_requested());
    if (team->leads()) {
      draw_or_drop_frame(gpu);
      team->dismiss(is_last_);
    } else {
      follow_frame(gpu);
    }
    options_.team->end_frame(gpu.bridge.device());
  } else {
    draw_or_drop_frame(gpu);
  }
  context_.reset();
}

void FrameLoop::follow_frame(Graphics& gpu) {
  gpu.renderer.viewports().drop_unused();
  Device& device = gpu.bridge.device();
  resolution_.begin_frame(controls_.playback.frame, gpu.renderer.size(), detail::hard_limit_of(device));
  const auto has_room = [&] { return resolution_.leaves_room(detail::hard_limit_of(device)); };
  is_last_ = gpu.renderer.team()->follow(gpu.renderer.viewports().in_order(), has_room).is_last;
  gpu.renderer.log_new_notes();
  gpu.widgets.end_frame();
  gpu.bridge.end_frame();
  count_frame(gpu);
}

void FrameLoop::draw_or_drop_frame(Graphics& gpu) {
  const FrameContent content = gpu.renderer.content();
  const bool is_blank = content == FrameContent::nothing;
  // If the program left the loop before it drew, this frame is dropped and the one before it is the last.
  const bool is_dropped =
      is_last_ &&
      (content < shown_ || (controls_.playback.frame == 0 && is_blank && gpu.renderer.plots().is_empty()));
  // The previous picture may turn out to be the last one with content, so it is kept for the screenshot.
  if (options_.wants_last_picture() && content < shown_ && (is_dropped || is_blank)) {
    gpu.renderer.finish_checks();
    if (gpu.renderer.resolution() < 1.0f && is_dropped)
      throw no_room_for_screenshot(options_.screenshot.string());
    outputs_.set_screenshot(shown_is_refined_ ? std::optional(gpu.renderer.read_picture()) : std::nullopt);
  }
  if (is_dropped) {
    gpu.renderer.viewports().end_frame();
    gpu.bridge.end_frame();
    outputs_.keep_ledger(gpu.bridge.device());
  } else {
    draw_frame(gpu, content);
  }
}

void FrameLoop::draw_frame(Graphics& gpu, FrameContent content) {
  const Playback& playback = controls_.playback;
  const bool is_blank = content == FrameContent::nothing;
  if (!is_blank) outputs_.set_screenshot(std::nullopt);
  has_shown_content_ = has_shown_content_ || !is_blank;
  is_last_ = is_last_ || playback.frame + 1 == options_.frames || graphics_.stop_requested();

  gpu.renderer.set_exact(outputs_.wants_picture(is_last_));
  gpu.renderer.viewports().drop_unused();
  controls_.aim_cameras(gpu.renderer, true);
  if (std::exchange(controls_.wants_screenshot, false)) take_screenshot(gpu);
  gpu.surface.window() != nullptr ? draw_within_budget(gpu) : draw_scene(gpu);
  controls_.follow_budget(gpu.bridge.device());
  if (is_last_) gpu.renderer.finish_checks();
  draw_widgets(gpu);
  present(gpu, is_last_ && !(is_blank && has_shown_content_));
  shown_ = content;
  shown_is_refined_ = gpu.renderer.is_refined() && gpu.renderer.resolution() == 1.0f;

  gpu.bridge.end_frame();
  if (is_last_) outputs_.keep_ledger(gpu.bridge.device());
  if (!is_last_) controls_.answer_readouts(gpu.renderer);
  if (options_.turntable) controls_.cameras.turn(360.0f / static_cast<float>(*options_.frames));
  count_frame(gpu);
}

void FrameLoop::count_frame(Graphics& gpu) {
  Playback& playback = controls_.playback;
  gpu.renderer.viewports().end_frame();
  outputs_.end_frame(Clock::now() - frame_start_);
  ++playback.frame;
  gpu.renderer.plots().forget_unused(playback.frame);
  gpu.renderer.measurements().forget_unused(playback.frame);
}

void FrameLoop::take_screenshot(Graphics& gpu) {
  FrameRenderer& renderer = gpu.renderer;
  const bool was_exact = renderer.is_exact();
  try {
    if (resolution_.share() < 1.0f) throw no_room_for_screenshot({});
    renderer.set_exact(true);
    draw_scene(gpu);
    if (renderer.is_refined()) {
      const int left = renderer.viewports().in_order().front()->rect.corner.x;
      const std::filesystem::path file =
          write_numbered_screenshot(options_.name, renderer.read_picture(), left);
      controls_.confirm(fmt::format("wrote the screenshot '{}'", file.string()));
    }
  } catch (const Error& error) {
    constexpr std::array mendable{ErrorCode::over_budget, ErrorCode::file_access, ErrorCode::file_missing,
                                  ErrorCode::disk_full};
    if (std::ranges::count(mendable, error.code()) == 0) throw;
    options_.bridge.device.log.warning(fmt::format("no screenshot is written: {}", error.what()));
  }
  renderer.set_exact(was_exact);
}

void FrameLoop::draw_within_budget(Graphics& gpu) {
  Device& device = gpu.bridge.device();
  FrameRenderer& renderer = gpu.renderer;
  const bool was_full = resolution_.share() == 1.0f;
  // A picture that is saved is drawn in full, or not at all.
  const bool may_lower = !renderer.is_exact();
  if (!may_lower) resolution_ = {};
  resolution_.begin_frame(controls_.playback.frame, renderer.size(), detail::hard_limit_of(device));
  const auto make_room = [&] {
    return controls_.buffers.release_pins(device) || (may_lower && resolution_.lower());
  };

  for (std::exception_ptr first_refusal;; renderer.free_view_memory()) {
    try {
      renderer.set_resolution(resolution_.share());
      // The window's charge grows only once the targets of its earlier size have gone.
      const Bytes window_bytes = resolution_.window_bytes();
      if (window_bytes < gpu.window_charge.bytes()) gpu.window_charge.resize(window_bytes);
      draw_scene(gpu);
      if (window_bytes > gpu.window_charge.bytes()) gpu.window_charge.resize(window_bytes);
      const bool has_room = resolution_.leaves_room(detail::hard_limit_of(device)) &&
                            (renderer.team() == nullptr || renderer.team()->others_have_room());
      if (has_room || !make_room()) break;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::over_budget) throw;
      if (!first_refusal) first_refusal = std::current_exception();
      if (!make_room()) std::rethrow_exception(first_refusal);
    }
  }
  if (!was_full || resolution_.share() == 1.0f) return;
  const std::string limit = options_.team ? "every rank" : format_bytes(detail::hard_limit_of(device).bytes);
  options_.bridge.device.log.warning(
      fmt::format("a window of {}x{} does not fit the budget of {}, so it is drawn at a lower resolution",
                  renderer.size().x, renderer.size().y, limit));
}

void FrameLoop::draw_scene(Graphics& gpu) {
  draw_views(gpu);
  if (controls_.keep_data_clear(gpu.renderer)) draw_views(gpu);
}

void FrameLoop::draw_views(Graphics& gpu) {
  FrameRenderer& renderer = gpu.renderer;
  std::list<ReducedViewport> reduced;
  for (ViewportState* viewport : renderer.viewports().in_order())
    reduced.emplace_back(renderer, *viewport, controls_.cameras.get(viewport->camera));
  // After a signal, the picture gets a moment to finish, but not the time to load the rest of a huge file.
  constexpr std::chrono::seconds grace(2);
  Clock::time_point last_wanted = Clock::now();
  const bool shows_overlay = controls_.overlay.visible && (!renderer.is_exact() || options_.overlay);
  renderer.draw_views(shows_overlay ? Overlay::width(gpu.widgets.scale()) : 0.0f, [&] {
    if (!options_.should_stop || !options_.should_stop()) last_wanted = Clock::now();
    return Clock::now() - last_wanted > grace;
  });
  if (!renderer.is_exact() || renderer.is_refined()) return;
  is_last_ = true;
  options_.bridge.device.log.warning("stopped before the last picture was complete, so it is not saved");
}

void FrameLoop::draw_widgets(Graphics& gpu) {
  const Journal::Span span(detail::journal_of(gpu.bridge.device()), Activity::draw);
  controls_.draw_overlay(gpu);
}

std::optional<Picture> FrameLoop::finish_picture(Graphics& gpu) const {
  FrameRenderer& renderer = gpu.renderer;
  Window* const window = gpu.surface.window();
  gpu.widgets.end_frame();
  RemoteDisplay* const remote = gpu.surface.remote();
  const bool pictures_overlay = (options_.overlay || remote != nullptr) && renderer.resolution() == 1.0f;
  if (pictures_overlay) gpu.widgets.draw();
  std::optional<Picture> picture;
  if (renderer.is_exact() && renderer.is_refined()) picture = renderer.read_picture();
  if (remote != nullptr) {
    const float overlay_width = controls_.overlay.visible ? Overlay::width(gpu.widgets.scale()) : 0.0f;
    remote->show(picture ? *picture : renderer.read_picture(), static_cast<int>(std::ceil(overlay_width)),
                 renderer.is_refined());
  } else if (window == nullptr) {
    // With no buffer swap to wait for, GL would fall behind and the frame times would leave out the drawing.
    const auto watched = detail::watch_for_hang(gpu.bridge.device(), "finish the frame in OpenGL");
    glFinish();
  } else if (!window->is_lost()) {
    const glm::ivec2 corner = window->bind(renderer.size());
    renderer.show_picture(corner);
    // The overlay is drawn onto the window only, because the picture may still become the screenshot.
    if (!pictures_overlay) gpu.widgets.draw(corner);
  }
  return picture;
}

void FrameLoop::present(Graphics& gpu, bool is_screenshot) {
  Journal& journal = detail::journal_of(gpu.bridge.device());
  Window* const window = gpu.surface.window();
  if (window != nullptr) {
    const Journal::Span span(journal, Activity::wait);
    window->wait_for_monitor([this] { return graphics_.stop_requested(); });
  }
  std::optional<Picture> picture;
  {
    const Journal::Span span(journal, Activity::draw);
    picture = finish_picture(gpu);
  }
  const Journal::Span span(journal, Activity::wait);
  if (window != nullptr) window->present();
  if (picture) outputs_.record(*picture);
  if (is_screenshot) outputs_.set_screenshot(std::move(picture));
}

void FrameLoop::leave(bool after_exception) noexcept {
  is_last_ = true;
  threw_ = threw_ || after_exception;
  try {
    if (Graphics* const gpu = graphics_.if_open()) {
      // `std::exit` may be called while the frame is being drawn, and must not start the drawing again.
      if (!after_exception && is_in_frame() && !is_drawing()) end_frame();
      if (!after_exception) gpu->renderer.finish_checks();
      outputs_.keep_ledger(gpu->bridge.device());
    }
  } catch (...) {
    deferred_error_ = std::current_exception();
  }
  context_.reset();
}

bool FrameLoop::drew_only_blank_frames() const {
  return controls_.playback.frame != 0 && !has_shown_content_ && graphics_.get().renderer.plots().is_empty();
}

}  // namespace tandem::engine
