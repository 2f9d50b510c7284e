#pragma once

#include <chrono>
#include <exception>
#include <memory>
#include <optional>
#include <string>

#include <tandem/engine/frame.hpp>
#include <tandem/engine/options.hpp>

#include "app/cameras.hpp"
#include "app/graphics.hpp"
#include "app/parameters.hpp"
#include "app/playback.hpp"
#include "output/outputs.hpp"
#include "overlay/overlay.hpp"
#include "views/plots.hpp"

namespace tandem::engine {

/// Thrown in place of the first frame while `--help` learns a program's parameters.
struct RehearsalEnded {};

/// The frame loop behind an App.
class Session {
 public:
  explicit Session(AppOptions options);

  /// Opens it on first use. Throws `closed` after `close`.
  Graphics& graphics();
  const DeclaredParameter& declare(std::string name, Control control);

  Frame* next_frame();
  /// Ends the loop from a destructor: the frame in progress is drawn as the last if it `is_whole`, and any
  /// error waits for `close`.
  void leave_loop(bool is_whole) noexcept;
  void quit() { is_last_ = true; }
  bool stop_requested() const;
  /// Whether the window's X server or compositor has ended. It may be asked after `close`.
  bool has_lost_display() const;
  void close(const std::optional<std::string>& failure);
  /// The same from within `std::exit`. A driver may have called that, so the device is left open.
  void close_at_exit(int status);
  /// Makes `next_frame` throw RehearsalEnded.
  void rehearse() { rehearsing_ = true; }
  /// Makes `close` fail if a picture was asked for and no frame has put anything into it.
  void refuse_blank_pictures() { refuses_blank_ = true; }

  std::optional<Pick> pick(ViewportState& viewport, glm::vec2 pixel);

  const AppOptions& options() const { return options_; }
  const Parameters& parameters() const { return parameters_; }
  const Playback& playback() const { return playback_; }
  const InputState& input() const { return input_; }
  Cameras& cameras() { return cameras_; }
  Overlay& overlay() { return overlay_; }
  Plots& plots() { return plots_; }

 private:
  using Clock = std::chrono::steady_clock;

  /// What the program has put into a frame, from least to most.
  enum class Content { nothing, text, views };

  const Logger& log() const { return options_.bridge.device.log; }
  void begin_frame();
  PixelRect stage(glm::ivec2 size, float scale) const;
  void handle_keys();
  bool is_stopped_from_outside() const;
  Content frame_content() const;
  void end_frame();
  void drop_frame();
  void aim_cameras();
  void draw_views();
  void describe_frame();
  void present(bool is_screenshot);
  void save_settings();
  void require_content() const;

  AppOptions options_;
  Overlay overlay_;
  Parameters parameters_;
  Cameras cameras_;
  Playback playback_;
  Plots plots_;
  InputState input_;
  Outputs outputs_;
  std::unique_ptr<Graphics> graphics_;

  std::optional<Frame> frame_;
  Clock::time_point frame_start_;
  std::exception_ptr deferred_error_;
  /// Of the frame that the renderer's picture shows.
  Content shown_ = Content::nothing;
  bool shown_is_final_ = false;
  /// Whether any frame has had content, so that a blank one does not make the screenshot.
  bool has_shown_content_ = false;
  bool is_last_ = false;
  bool loop_threw_ = false;
  bool lost_display_ = false;
  bool closed_ = false;
  bool is_exiting_ = false;
  bool rehearsing_ = false;
  bool refuses_blank_ = false;
};

}  // namespace tandem::engine
