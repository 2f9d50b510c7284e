#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>

#include <support/programs.hpp>
#include <support/studio.hpp>

#include "desktop.hpp"

namespace tandem::test {

/// A real window on a Desktop of the test's own. Most tests turn the frame loop themselves, so that no step
/// depends on timing.
class Windows : public Studio {
 protected:
  void SetUp() override {
    if (!Desktop::is_available()) GTEST_SKIP() << "Xvfb or xdotool is not installed";
    desktop.emplace();
    setenv("XDG_CONFIG_HOME", scratch.path().string().c_str(), 1);
    options.name = "tested";
    options.headless = false;
    options.size = {640, 400};
    options.scale = 1.0f;
    options.vsync = false;
  }

  /// Runs each command of xdotool, with frames after it in which to take effect.
  void act(App& app, std::initializer_list<std::string> commands) {
    for (const std::string& command : commands) {
      desktop->xdotool(command);
      turn(app, 3);
    }
  }

  void turn(App& app, int frames) {
    for (int i = 0; i < frames; ++i) each_frame(*app.next_frame());
  }

  /// Starts the frames, with the window focused at the screen's corner.
  void start(App& app) {
    turn(app, 2);
    desktop->place_window("tested");
    turn(app, 3);
  }

  /// Turns frames until `condition` holds.
  bool turn_until(App& app, const std::function<bool()>& condition) {
    return eventually([&] {
      turn(app, 1);
      return condition();
    });
  }

  /// Where the overlay has its first buttons.
  static constexpr int buttons_y = 46;

  std::function<void(Frame&)> each_frame = [](Frame&) {};
  std::optional<Desktop> desktop;
};

}  // namespace tandem::test
