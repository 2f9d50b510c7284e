#pragma once

#include <memory>
#include <optional>
#include <string>

#include <tandem/engine/options.hpp>

#include "app/frame_loop.hpp"
#include "app/graphics.hpp"
#include "app/user_controls.hpp"
#include "output/outputs.hpp"

namespace tandem::engine {

/// Thrown in place of the first frame when `--help` runs a program to learn its parameters.
struct SetupFinished {};

/// The state behind an App. It connects the parts of a run, and closes them in order.
class Session {
 public:
  /// Makes one, and lets any team know if that fails.
  static std::shared_ptr<Session> open(AppOptions options);
  explicit Session(AppOptions options);

  /// Throws `closed` after `close`, except once for the loop whose body called that.
  Frame* next_frame();
  /// Throws `closed` after `close`.
  void draw_frame();
  /// Throws `closed` after `close`.
  const DeclaredParameter& declare(std::string name, Control control, const ParameterOptions& options);
  /// Throws `closed` after `close`.
  void save_plots(const std::filesystem::path& path);
  void close(const std::optional<std::string>& failure);
  /// Closes from within `std::exit`. A driver may have called that, so the device is left open.
  void close_at_exit(std::optional<int> status);
  /// Makes `next_frame` throw SetupFinished.
  void stop_after_setup() { stops_after_setup_ = true; }
  /// Makes `close` fail if a picture was asked for and no frame drew anything.
  void refuse_blank_pictures() { refuses_blank_ = true; }

  const AppOptions& options() const { return options_; }
  const Parameters& parameters() const { return controls_.parameters; }
  UserControls& controls() { return controls_; }
  LazyGraphics& graphics() { return graphics_; }
  const Outputs& outputs() const { return outputs_; }
  FrameLoop& loop() { return loop_; }

 private:
  const Logger& log() const { return options_.bridge.device.log; }
  /// Keeps a view's callback from destroying or restarting the renderer that has called it.
  void require_not_drawing() const;
  /// Throws what makes a run fail although the program has finished normally.
  void check_finished_run() const;
  void close_outputs_and_device(const std::optional<std::string>& failure);
  /// Runs on another thread than the App's, which is stuck in the driver.
  void close_outputs_after_hang(const Error& hang);

  AppOptions options_;
  UserControls controls_;
  Outputs outputs_;
  LazyGraphics graphics_;
  FrameLoop loop_;
  /// Holds the Graphics after `close_at_exit`, so that they are not destroyed.
  std::unique_ptr<Graphics> left_open_;
  bool is_exiting_ = false;
  bool closed_in_frame_ = false;
  bool stops_after_setup_ = false;
  bool refuses_blank_ = false;
};

}  // namespace tandem::engine
