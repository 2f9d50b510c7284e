#include "desktop.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include <support/programs.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem::test {
namespace {

constexpr Pixel wallpaper{0x12, 0x34, 0x56};
constexpr const char* weston_settings =
    "[shell]\nbackground-color=0xff123456\npanel-position=none\nlocking=false\n"
    "startup-animation=none\nclose-animation=none\n"
    "[input-method]\npath=\n";

}  // namespace

Desktop::Desktop(glm::ivec2 pixels) : pixels_(pixels), display_(fmt::format("{}x{}", pixels_.x, pixels_.y)) {
  const char* const scale = std::getenv("TANDEM_TEST_WAYLAND");
  if (scale == nullptr) return;
  scale_ = std::stoi(scale);
  start_weston();
}

bool Desktop::is_available() { return find_program("Xvfb") && find_program("xdotool"); }

// Weston is nested in X because that gives it a keyboard and a mouse, without which GLFW crashes.
void Desktop::start_weston() {
  variables_.emplace_back("XDG_RUNTIME_DIR", folder_.path());
  weston_.emplace(ChildOptions{
      .program = "weston",
      .arguments = {"--backend=x11", "--renderer=pixman", "--socket=weston", "--idle-time=0",
                    fmt::format("--width={}", pixels_.x / scale_),
                    fmt::format("--height={}", pixels_.y / scale_), fmt::format("--scale={}", scale_),
                    "--config=" + folder_.write("weston.ini", weston_settings).string()}});
  const auto shows_wallpaper = [&] { return screen().at(0, 0) == wallpaper; };
  eventually([&] { return shows_wallpaper() || weston_->wait_for({}); });
  if (!shows_wallpaper()) throw std::runtime_error("Weston did not start: " + weston_->errors());
  variables_.emplace_back("WAYLAND_DISPLAY", "weston");
  variables_.emplace_back("XDG_SESSION_TYPE", "wayland");
  // With no plugin there is no title bar, so the window is its picture and nothing more.
  variables_.emplace_back("LIBDECOR_PLUGIN_DIR", folder_.path());
}

void Desktop::xdotool(const std::string& command) const {
  const std::vector<std::string_view> words = split_words(command);
  const Outcome outcome = run_to_end({.program = "xdotool", .arguments = {words.begin(), words.end()}});
  EXPECT_EQ(outcome.status, 0) << command << ": " << outcome.errors;
  // By the time that Weston has answered a new client, it has passed on the events that came before.
  if (is_wayland()) EXPECT_EQ(run_to_end({.program = "wayland-info"}).status, 0);
}

std::optional<glm::ivec2> Desktop::find_window() const {
  const Picture shown = screen();
  // The last row and column are left to the pointer.
  for (int y = 0; y < shown.height - 32; ++y) {
    for (int x = 0; x < shown.width - 32; ++x) {
      if (shown.at(x, y) != wallpaper) return glm::ivec2(x, y);
    }
  }
  return std::nullopt;
}

void Desktop::place_window(const std::string& title) const {
  if (!is_wayland())
    return xdotool(fmt::format("search --name ^{}$ windowmove 0 0 windowfocus --sync", title));
  // Weston puts a window anywhere, and moves one that is dragged with the Super key.
  ASSERT_TRUE(eventually([&] {
    xdotool(park_pointer);
    const std::optional<glm::ivec2> corner = find_window();
    if (!corner || corner == glm::ivec2(0)) return corner.has_value();
    xdotool(fmt::format("mousemove {} {} keydown super mousedown 1 mousemove 8 8 mouseup 1 keyup super",
                        corner->x + 8, corner->y + 8));
    xdotool(park_pointer);
    return eventually([&] { return find_window() != corner; }) && find_window() == glm::ivec2(0);
  }));
  // GLFW 3.4 ignores where the pointer enters, so a test's first move must start inside.
  xdotool("mousemove 2 2");
}

void Desktop::resize_window(const std::string& title, glm::ivec2 pixels) const {
  if (is_wayland()) return glfwSetWindowSize(glfwGetCurrentContext(), pixels.x / scale_, pixels.y / scale_);
  xdotool(fmt::format("search --name ^{}$ windowsize {} {}", title, pixels.x, pixels.y));
}

// An XWD file has a header of big-endian words, a table of colours, and then rows of BGRX pixels.
Picture Desktop::screen() const {
  const std::string file = read_file(display_.screen_file());
  const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(file.at(at)); };
  const auto word = [&](std::size_t index) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < 4; ++i) value = value << 8U | byte(4 * index + i);
    return value;
  };
  const std::size_t header_bytes = word(0);
  const std::size_t row_bytes = word(12);
  const std::size_t table_bytes = 12 * word(19);
  Picture picture{pixels_.x, pixels_.y, {}};
  for (int y = 0; y < pixels_.y; ++y) {
    for (int x = 0; x < pixels_.x; ++x) {
      const std::size_t at = header_bytes + table_bytes + y * row_bytes + std::size_t{4} * x;
      picture.pixels.push_back({byte(at + 2), byte(at + 1), byte(at)});
    }
  }
  return picture;
}

}  // namespace tandem::test
