#include "app/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <cctype>
#include <optional>

#include <glm/common.hpp>

#include <tandem/core/error.hpp>
#include <tandem/interop/gl/context.hpp>

namespace tandem::engine {
namespace {

Error window_error(std::string_view advice) {
  const char* description = nullptr;
  glfwGetError(&description);
  return {ErrorCode::graphics, "",
          fmt::format("cannot open a window ({}). {}",
                      description != nullptr ? description : "no reason given", advice)};
}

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
  // Digits go by position, as some layouts need Shift for them. The rest follow the user's layout where it
  // gives an ASCII character, and the US layout where it does not.
  const char* const name = key >= GLFW_KEY_0 && key <= GLFW_KEY_9 ? nullptr : glfwGetKeyName(key, scancode);
  const int character = name != nullptr && name[0] > 0 && name[1] == '\0' ? name[0] : key;
  if (character <= 0 || character > '~') return std::nullopt;
  return static_cast<char>(std::tolower(character));
}

void apply_action(ButtonState& state, int action) {
  if (action == GLFW_PRESS) state.pressed = true;
  if (action == GLFW_RELEASE) state.released = true;
  state.down = action != GLFW_RELEASE;
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() == GLFW_FALSE)
    throw window_error("Run on a desktop, or add --headless --screenshot FILE.png.");
}

Window::Library::~Library() { glfwTerminate(); }

void Window::Closer::operator()(GLFWwindow* window) const { glfwDestroyWindow(window); }

Window::Window(const WindowOptions& options) : last_size_(options.size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  // Views are drawn into targets of the engine's own; the window only receives finished pictures.
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_RESIZABLE, options.resizable ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, options.scale_to_monitor ? GLFW_TRUE : GLFW_FALSE);
  window_.reset(glfwCreateWindow(options.size.x, options.size.y, options.title.c_str(), nullptr, nullptr));
  if (!window_) throw window_error("Tandem needs OpenGL 4.5: update the graphics driver, or add --headless.");
  glfwMakeContextCurrent(handle());
  glfwSwapInterval(options.vsync ? 1 : 0);
  gl::load();
  listen();
  display_.emplace();
}

void Window::listen() {
  glfwSetWindowUserPointer(handle(), this);
  static constexpr auto self = [](GLFWwindow* window) -> Window& {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
  };
  glfwSetCursorPosCallback(handle(),
                           [](GLFWwindow* window, double x, double y) { self(window).move_pointer({x, y}); });
  glfwSetCursorEnterCallback(
      handle(), [](GLFWwindow* window, int entered) { self(window).input_.inside = entered != 0; });
  glfwSetScrollCallback(handle(), [](GLFWwindow* window, double, double notches) {
    self(window).input_.scroll += static_cast<float>(notches);
  });
  glfwSetMouseButtonCallback(handle(), [](GLFWwindow* window, int button, int action, int) {
    InputState& input = self(window).input_;
    if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
    if (action == GLFW_PRESS && !input.dragging()) {
      // The way to the press is no part of the drag.
      input.press_position = input.position;
      input.motion = glm::vec2(0.0f);
    }
    apply_action(input.buttons.at(static_cast<std::size_t>(button)), action);
  });
  glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int scancode, int action, int) {
    if (const auto id = identify_key(key, scancode)) apply_action(self(window).input_.keys[*id], action);
  });
}

void Window::move_pointer(glm::dvec2 screen_position) {
  glm::ivec2 screen_size{};
  glfwGetWindowSize(handle(), &screen_size.x, &screen_size.y);
  const glm::vec2 position =
      glm::vec2(screen_position) * glm::vec2(size()) / glm::vec2(glm::max(screen_size, 1));
  input_.motion += position - input_.position;
  input_.position = position;
  input_.inside = true;
}

InputState Window::poll() {
  glfwPollEvents();
  InputState seen = input_;
  // A press that ended within one slow frame still counts as down for that frame.
  const auto hand_on = [](ButtonState& kept, ButtonState& given) {
    given.down = given.down || given.pressed;
    kept.pressed = kept.released = false;
  };
  for (std::size_t i = 0; i < seen.buttons.size(); ++i) hand_on(input_.buttons[i], seen.buttons[i]);
  for (auto& [id, state] : input_.keys) {
    // A modifier that came up within the frame may have been held when another key went down.
    seen.keys[id].down = state.down || state.released;
    hand_on(state, seen.keys[id]);
  }
  input_.motion = glm::vec2(0.0f);
  input_.scroll = 0.0f;
  return seen;
}

void Window::wait_for_events(double seconds) { glfwWaitEventsTimeout(seconds); }

void Window::present() {
  if (!is_lost()) glfwSwapBuffers(handle());
}

glm::ivec2 Window::size() const {
  glm::ivec2 pixels{};
  if (!is_lost()) glfwGetFramebufferSize(handle(), &pixels.x, &pixels.y);
  // The call itself may be the one that finds the server gone.
  if (!is_lost()) last_size_ = glm::max(pixels, 1);
  return last_size_;
}

float Window::content_scale() const {
  float scale = 1.0f;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return scale;
}

bool Window::is_minimised() const { return glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) != 0; }

bool Window::close_requested() const { return glfwWindowShouldClose(handle()) != 0; }

}  // namespace tandem::engine
