#include "app/window.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <array>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <utility>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::engine {
namespace {

Error window_error(std::string_view advice) {
  const char* description = nullptr;
  glfwGetError(&description);
  return make_error(ErrorCode::graphics, "", "cannot open a window ({}). {}",
                    description != nullptr ? description : "no reason given", advice);
}

/// Returns advice for when GLFW cannot connect to a display. GLFW may have been built for a different window
/// system.
std::string_view display_advice() {
  const auto is_set = [](const char* variable) {
    const char* const value = std::getenv(variable);
    return value != nullptr && *value != '\0';
  };
  const std::string_view build = glfwGetVersionString();
  if (is_set("WAYLAND_DISPLAY") && build.find("Wayland") == std::string_view::npos)
    return "This is a Wayland session, and this GLFW is built for X11 alone. Start XWayland or use GLFW 3.4";
  if (is_set("DISPLAY") && build.find("X11") == std::string_view::npos)
    return "This is an X11 session, and this GLFW is built for Wayland alone. Use a GLFW with X11";
  if (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"))
    return "Check that DISPLAY or WAYLAND_DISPLAY names a running desktop that you may use";
  return "Run on a desktop";
}

/// Returns the smallest size in Wayland's logical units that holds `pixels`.
glm::ivec2 units_holding(glm::ivec2 pixels, float scale) { return glm::ceil(glm::vec2(pixels) / scale); }

float primary_monitor_scale() {
  float scale = 1.0f;
  if (GLFWmonitor* const monitor = glfwGetPrimaryMonitor())
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
  return scale;
}

/// A signal does not interrupt GLFW's wait for events, so a long wait is split into short ones.
constexpr double wait_slice_seconds = 0.25;

std::optional<KeyId> identify_key(int key, int scancode) {
  switch (key) {
    case GLFW_KEY_SPACE: return ' ';
    case GLFW_KEY_LEFT: return Key::left;
    case GLFW_KEY_RIGHT: return Key::right;
    case GLFW_KEY_UP: return Key::up;
    case GLFW_KEY_DOWN: return Key::down;
    case GLFW_KEY_ENTER:
    case GLFW_KEY_KP_ENTER: return Key::enter;
    case GLFW_KEY_ESCAPE: return Key::escape;
    case GLFW_KEY_BACKSPACE: return Key::backspace;
    case GLFW_KEY_PAGE_UP: return Key::page_up;
    case GLFW_KEY_PAGE_DOWN: return Key::page_down;
    case GLFW_KEY_LEFT_SHIFT:
    case GLFW_KEY_RIGHT_SHIFT: return Key::shift;
    case GLFW_KEY_LEFT_CONTROL:
    case GLFW_KEY_RIGHT_CONTROL: return Key::control;
    case GLFW_KEY_LEFT_ALT:
    case GLFW_KEY_RIGHT_ALT: return Key::alt;
    default: break;
  }
  // Digit keys are identified by position, because some layouts need Shift for digits. Other keys follow the
  // user's layout if it gives an ASCII character, and the US layout otherwise.
  const char* const name = key >= GLFW_KEY_0 && key <= GLFW_KEY_9 ? nullptr : glfwGetKeyName(key, scancode);
  const int character = name != nullptr && name[0] > 0 && name[1] == '\0' ? name[0] : key;
  if (character <= 0 || character > '~') return std::nullopt;
  return static_cast<char>(std::tolower(character));
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() == GLFW_FALSE)
    throw window_error(fmt::format("{}, or add --headless --screenshot FILE.png.", display_advice()));
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(const WindowOptions& options)
    : options_(options), window_(nullptr, glfwDestroyWindow), last_framebuffer_size_(options.size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  // The window needs no depth or stencil buffer, because views are drawn into the engine's own render
  // targets.
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_RESIZABLE, options.resizable ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, options.scale_to_monitor ? GLFW_TRUE : GLFW_FALSE);
  const bool is_wayland = Compositor::is_in_use();
  if (is_wayland && !options.scale_to_monitor)
    fitted_units_ = units_holding(options.size, primary_monitor_scale());
  const glm::ivec2 units = fitted_units_.value_or(options.size);
  window_.reset(glfwCreateWindow(units.x, units.y, options.title.c_str(), nullptr, nullptr));
  if (!window_) throw window_error("Tandem needs OpenGL 4.5: update the graphics driver, or add --headless.");
  glfwMakeContextCurrent(handle());
  // On Wayland a swap that waits for the monitor never returns while the window is hidden.
  glfwSwapInterval(options.vsync && !is_wayland ? 1 : 0);
  gl::load();
  listen();
  display_.emplace();
  if (is_wayland) {
    compositor_.emplace(handle());
    learn_scale();
    fit_to_pixels();
  }
  scale_ = swapped_scale_ = reported_scale();
  size_ = measure_picture();
}

// A compositor reports a window's scale only once the window is shown. Blank frames are shown first, so that
// the first real frame has its final size.
void Window::learn_scale() {
  // The scale may arrive just after the first swap's frame callback, so this swaps twice.
  for (int i = 0; i < 2 && !is_hidden_; ++i) {
    glClear(GL_COLOR_BUFFER_BIT);
    compositor_->watch_next_swap();
    glfwSwapBuffers(handle());
    is_hidden_ = !wait_until_shown(2.0);
  }
}

void Window::fit_to_pixels() {
  // The size is left alone if the desktop has changed it, or if the window is hidden and so has no known
  // scale.
  if (fitted_units_ != size_in_units() || is_hidden_) return;
  fitted_units_ = units_holding(options_.size, reported_scale());
  glfwSetWindowSize(handle(), fitted_units_->x, fitted_units_->y);
  // Setting the attribute again moves the size limits of a fixed window to its new size.
  if (!options_.resizable) glfwSetWindowAttrib(handle(), GLFW_RESIZABLE, GLFW_FALSE);
}

void Window::listen() {
  glfwSetWindowUserPointer(handle(), this);
  static constexpr auto self = [](GLFWwindow* window) -> Window& {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
  };
  glfwSetCursorPosCallback(handle(),
                           [](GLFWwindow* window, double x, double y) { self(window).move_pointer({x, y}); });
  glfwSetCursorEnterCallback(
      handle(), [](GLFWwindow* window, int entered) { self(window).input_.state.inside = entered != 0; });
  glfwSetScrollCallback(handle(), [](GLFWwindow* window, double, double notches) {
    self(window).input_.state.scroll += static_cast<float>(notches);
  });
  glfwSetMouseButtonCallback(handle(), [](GLFWwindow* window, int button, int action, int) {
    if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
    self(window).input_.set_button(static_cast<std::size_t>(button), action == GLFW_PRESS,
                                   self(window).scale_);
    self(window).tell({InputEvent::Kind::button, button, action == GLFW_PRESS});
  });
  glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int scancode, int action, int) {
    if (action == GLFW_REPEAT) return;
    if (const auto id = identify_key(key, scancode)) self(window).input_.set_key(*id, action == GLFW_PRESS);
    self(window).tell({InputEvent::Kind::key, key, action == GLFW_PRESS});
  });
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
    std::vector<std::filesystem::path>& dropped = self(window).input_.state.dropped;
    dropped.insert(dropped.end(), paths, paths + count);
  });
  glfwSetCharCallback(handle(), [](GLFWwindow* window, unsigned character) {
    self(window).tell({InputEvent::Kind::character, static_cast<int>(character)});
  });
}

void Window::move_pointer(glm::dvec2 screen_position) {
  const glm::vec2 position =
      glm::vec2(screen_position) * glm::vec2(framebuffer_size()) / glm::vec2(size_in_units());
  input_.move_pointer(position, scale_);
  tell({.position = position});
}

void Window::tell(const InputEvent& event) const {
  if (input_observer_) input_observer_(event);
}

void Window::pump() { glfwPollEvents(); }

void Window::follow_desktop() {
  const float scale = reported_scale();
  // A hidden Wayland window may be on no monitor, and then reports a scale of 1. A new scale is therefore
  // accepted only once the window has been shown at it.
  if (compositor_ && scale != scale_ && (scale != swapped_scale_ || compositor_->is_swap_pending())) return;
  scale_ = scale;
  size_ = measure_picture();
}

InputState Window::poll() {
  glfwPollEvents();
  follow_desktop();
  return input_.take();
}

void Window::wait_while_minimised(const std::function<bool()>& should_stop) {
  while (options_.is_interactive && glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) != 0 && !should_stop())
    glfwWaitEventsTimeout(wait_slice_seconds);
}

bool Window::wait_until_shown(double seconds) {
  const double deadline = glfwGetTime() + seconds;
  double left = seconds;
  while (left > 0.0 && compositor_->is_swap_pending() && !is_lost()) {
    glfwWaitEventsTimeout(left);
    left = deadline - glfwGetTime();
  }
  return !compositor_->is_swap_pending();
}

void Window::wait_for_monitor(const std::function<bool()>& should_stop) {
  if (!compositor_ || !options_.vsync) return;
  if (options_.is_interactive) {
    while (compositor_->is_swap_pending() && !should_stop()) wait_until_shown(wait_slice_seconds);
  } else {
    // If a frame callback does not arrive, the window is hidden, and the run goes at full speed until it is
    // shown again.
    is_hidden_ = !wait_until_shown(is_hidden_ ? 0.0 : wait_slice_seconds);
  }
}

glm::ivec2 Window::bind(glm::ivec2 picture_size) {
  // Mesa resizes the back buffer only while it is bound. A blit that names it without binding it would use
  // the old size.
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  const glm::ivec2 pixels = framebuffer_size();
  if (pixels != picture_size) {
    constexpr std::array black{0.0f, 0.0f, 0.0f, 1.0f};
    glClearBufferfv(GL_COLOR, 0, black.data());
  }
  const glm::ivec2 corner(0, pixels.y - picture_size.y);
  glViewport(corner.x, corner.y, picture_size.x, picture_size.y);
  return corner;
}

void Window::present() {
  if (is_lost()) return;
  // GLFW skips the swap of a window that is not visible yet, so no frame callback would arrive for it.
  if (compositor_ && !compositor_->is_swap_pending() && glfwGetWindowAttrib(handle(), GLFW_VISIBLE) != 0) {
    compositor_->watch_next_swap();
    swapped_scale_ = reported_scale();
  }
  glfwSwapBuffers(handle());
}

glm::ivec2 Window::measure_picture() const {
  const glm::ivec2 pixels = framebuffer_size();
  if (!fitted_units_ || fitted_units_ != size_in_units()) return pixels;
  // A size in whole logical units may exceed the requested pixels by up to one unit. A greater difference
  // means that the window is on another monitor, and only an interactive window follows that monitor's scale.
  const glm::ivec2 rounding(static_cast<int>(std::ceil(scale_)));
  const bool fits = glm::all(glm::lessThanEqual(glm::abs(pixels - options_.size), rounding));
  return fits || !options_.is_interactive ? options_.size : pixels;
}

glm::ivec2 Window::size_in_units() const {
  glm::ivec2 units{};
  glfwGetWindowSize(handle(), &units.x, &units.y);
  return glm::max(units, 1);
}

glm::ivec2 Window::framebuffer_size() const {
  glm::ivec2 pixels{};
  if (!is_lost()) glfwGetFramebufferSize(handle(), &pixels.x, &pixels.y);
  // This is checked again, because the call above may be the first to notice that the server has gone.
  if (!is_lost()) last_framebuffer_size_ = glm::max(pixels, 1);
  return last_framebuffer_size_;
}

float Window::reported_scale() const {
  float scale = 1.0f;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return scale;
}

bool Window::close_requested() const { return glfwWindowShouldClose(handle()) != 0; }

}  // namespace tandem::engine
