#pragma once

#include <chrono>
#include <exception>
#include <memory>
#include <optional>

#include <tandem/engine/frame.hpp>

#include "app/graphics.hpp"
#include "app/resolution.hpp"
#include "app/user_controls.hpp"
#include "output/outputs.hpp"

namespace tandem::engine {

/// Begins and ends frames, and decides which one is the last and which one becomes the screenshot.
class FrameLoop {
 public:
  /// All four must outlive it.
  FrameLoop(const AppOptions& options, LazyGraphics& graphics, UserControls& controls, Outputs& outputs)
      : options_(options), graphics_(graphics), controls_(controls), outputs_(outputs) {}

  /// Draws the frame in progress and begins the next. Returns null after the last.
  Frame* next_frame();
  void draw_frame_in_progress();
  bool is_in_frame() const { return context_ != nullptr; }
  /// Whether the frame in progress is being drawn, as it is while a view's callback runs.
  bool is_drawing() const { return is_in_frame() && !context_->accepts_views; }
  /// Makes the frame in progress the last.
  void quit() { is_last_ = true; }
  /// Ends the loop, and draws the frame in progress unless it is `after_exception`. Destructors call
  /// this, so an error is kept for `deferred_error`.
  void leave(bool after_exception) noexcept;

  std::exception_ptr deferred_error() const { return deferred_error_; }
  /// Whether an exception ended the loop.
  bool threw() const { return threw_; }
  /// Whether there were frames, and none of them had a view, text or a plot.
  bool drew_only_blank_frames() const;

 private:
  using Clock = std::chrono::steady_clock;

  void begin_frame();
  /// The seconds that a frame should simulate, if the one before it took `elapsed`.
  double time_step(double elapsed) const;
  void end_frame();
  /// Draws the frame, unless the program has left its loop before drawing it.
  void draw_or_drop_frame(Graphics& gpu);
  /// Takes the place of that in a member of a team that does not lead.
  void follow_frame(Graphics& gpu);
  /// Lets go of what a frame that was drawn has used, and counts it.
  void count_frame(Graphics& gpu);
  void draw_frame(Graphics& gpu, FrameContent content);
  /// Draws the frame exactly and writes it, as the overlay's button asks. A failure is only a warning.
  void take_screenshot(Graphics& gpu);
  /// Draws a window's scene at the highest resolution that the budget's hard limit has room for.
  void draw_within_budget(Graphics& gpu);
  void draw_scene(Graphics& gpu);
  void draw_views(Graphics& gpu);
  void draw_widgets(Graphics& gpu);
  /// Draws the widgets, and copies the picture to the window's back buffer. Returns the picture if it is
  /// exact and refined.
  std::optional<Picture> finish_picture(Graphics& gpu) const;
  void present(Graphics& gpu, bool is_screenshot);

  const AppOptions& options_;
  LazyGraphics& graphics_;
  UserControls& controls_;
  Outputs& outputs_;

  std::shared_ptr<FrameContext> context_;
  /// It stays after the loop has ended, so that a program's pointer to it does not dangle.
  std::optional<Frame> frame_;
  Clock::time_point frame_start_;
  Resolution resolution_;
  std::exception_ptr deferred_error_;
  /// What the latest picture that was drawn shows, and whether it was refined.
  FrameContent shown_ = FrameContent::nothing;
  bool shown_is_refined_ = false;
  /// Whether any frame has had content. If so, a blank last frame does not become the screenshot.
  bool has_shown_content_ = false;
  bool is_last_ = false;
  bool threw_ = false;
};

}  // namespace tandem::engine
