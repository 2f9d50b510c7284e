#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include <support/errors.hpp>
#include <support/gl_debug.hpp>
#include <support/pictures.hpp>
#include <support/scratch.hpp>
#include <tandem/tandem.hpp>

namespace tandem::test {

inline constexpr Color black = Color::hex(0x000000);
inline constexpr Color white = Color::hex(0xFFFFFF);
inline constexpr Color red = Color::hex(0xFF0000);
inline constexpr Color green = Color::hex(0x00FF00);
inline constexpr Color blue = Color::hex(0x0000FF);

// NOLINTBEGIN(readability-identifier-naming): matchers are named as GoogleTest's own are.

/// A pixel that has this colour, but for rounding.
MATCHER_P(Shows, color, "shows " + testing::PrintToString(std::bit_cast<Pixel>(color.packed()))) {
  const auto wanted = std::bit_cast<Pixel>(color.packed());
  return std::abs(arg.r - wanted.r) <= 2 && std::abs(arg.g - wanted.g) <= 2 &&
         std::abs(arg.b - wanted.b) <= 2;
}

/// A pixel of a lit surface in pure red, green or blue.
MATCHER_P(ShowsLit, color, "is a shade of " + testing::PrintToString(std::bit_cast<Pixel>(color.packed()))) {
  const float wanted = color.red * arg.r + color.green * arg.g + color.blue * arg.b;
  return wanted > 80.0f && wanted > 0.8f * (arg.r + arg.g + arg.b - wanted);
}

// NOLINTEND(readability-identifier-naming)

/// How many pixels of a rectangle are not black.
inline int count_lit(const Picture& picture, glm::ivec2 corner, glm::ivec2 size) {
  int count = 0;
  for (int y = corner.y; y < corner.y + size.y; ++y) {
    for (int x = corner.x; x < corner.x + size.x; ++x) count += picture.at(x, y) != Pixel{} ? 1 : 0;
  }
  return count;
}

inline nlohmann::json read_json(const std::filesystem::path& path) {
  return nlohmann::json::parse(read_file(path));
}

/// Runs an App without a window, at 200x100 on black, and keeps its screenshot, its report and its warnings.
class Studio : public testing::Test {
 protected:
  Studio() {
    options.headless = true;
    options.size = {200, 100};
    options.background = black;
    options.screenshot = scratch / "shot.png";
    options.report = scratch / "report.json";
    options.bridge.device.log = Logger([this](LogLevel level, std::string_view text) {
      if (level == LogLevel::warning) warnings.emplace_back(text);
      // The engine's own kernels are named by their folder. A user would see their warnings, and could do
      // nothing about them.
      EXPECT_THAT(std::string(text),
                  testing::Not(testing::ContainsRegex("^'[a-z]+/[a-z_]+\\.cl' was built with warnings")));
    });
  }

  /// Runs a whole program.
  Picture shoot(const std::function<void(App&)>& program) {
    App app(options);
    app.bridge();  // This makes the context.
    fail_on_gl_debug_output();
    program(app);
    app.close();
    return read_png(options.screenshot);
  }

  /// Runs `body` in each frame, with a camera that looks along -z at the origin, where a unit is ten pixels
  /// of a picture 100 high. So (x, y, 0) falls on pixel (100 + 10 x, 50 - 10 y), also in perspective.
  Picture shoot_frames(const std::function<void(App&, Frame&)>& body, CameraMode mode = CameraMode::flat) {
    return shoot([&](App& app) {
      app.camera() = head_on(mode);
      for (Frame& frame : app.frames()) body(app, frame);
    });
  }

  static Camera head_on(CameraMode mode) {
    return {.mode = mode, .distance = 5.0f, .yaw = 0.0f, .pitch = 0.0f, .field_of_view = 90.0f};
  }

  template <class T>
  static SharedBuffer<T> shared(App& app, const std::vector<T>& elements,
                                const std::string& name = "shared") {
    const SharedBuffer<T> buffer = app.shared_buffer<T>(name, elements.size());
    buffer.write(elements);
    return buffer;
  }

  template <class T>
  static Buffer<T> managed(App& app, const std::vector<T>& elements, const std::string& name = "managed") {
    const Buffer<T> buffer = app.buffer<T>(name, elements.size());
    buffer.write(elements);
    return buffer;
  }

  /// The two triangles of a rectangle that faces the camera.
  static std::vector<glm::vec3> rectangle(glm::vec2 low, glm::vec2 high, float z = 0.0f) {
    return {{low, z}, {high.x, low.y, z}, {high, z}, {low, z}, {high, z}, {low.x, high.y, z}};
  }

  nlohmann::json report() const { return read_json(options.report); }

  Scratch scratch;
  AppOptions options;
  std::vector<std::string> warnings;
};

}  // namespace tandem::test
