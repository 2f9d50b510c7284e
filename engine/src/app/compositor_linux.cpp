#include "app/compositor.hpp"

#include <dlfcn.h>
#include <poll.h>

#include <cstdint>
#include <utility>

// A GLFW that is built for X11 alone lacks these.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] void* glfwGetWaylandDisplay();
extern "C" [[gnu::weak]] void* glfwGetWaylandWindow(GLFWwindow* window);
// NOLINTEND(readability-identifier-naming)

namespace tandem::engine {

// Wayland's functions are taken from the library that GLFW has already loaded, so that programs need not link
// it.
struct Compositor::State {
  template <typename Type>
  Type* find(const char* name) const {
    return reinterpret_cast<Type*>(dlsym(library.get(), name));
  }

  void drop_callback() {
    if (callback != nullptr) destroy_proxy(std::exchange(callback, nullptr));
  }

  using SendRequest = void*(void* proxy, std::uint32_t opcode, const void* reply_interface, ...);
  using AddListener = int(void* proxy, const void* listener, void* data);
  using DestroyProxy = void(void* proxy);

  std::unique_ptr<void, int (*)(void*)> library{dlopen("libwayland-client.so.0", RTLD_LAZY | RTLD_NOLOAD),
                                                dlclose};
  SendRequest* send_request = find<SendRequest>("wl_proxy_marshal_constructor");
  AddListener* add_listener = find<AddListener>("wl_proxy_add_listener");
  DestroyProxy* destroy_proxy = find<DestroyProxy>("wl_proxy_destroy");
  const void* callback_interface = find<const void>("wl_callback_interface");
  int socket = find<int(void*)>("wl_display_get_fd")(glfwGetWaylandDisplay());
  void* surface = nullptr;
  /// The wl_callback of the frame that has not been shown yet.
  void* callback = nullptr;
};

bool Compositor::is_in_use() {
  return glfwGetWaylandDisplay != nullptr && glfwGetWaylandDisplay() != nullptr;
}

Compositor::Compositor(GLFWwindow* window) : state_(std::make_unique<State>()) {
  state_->surface = glfwGetWaylandWindow(window);
}

Compositor::~Compositor() { state_->drop_callback(); }

void Compositor::watch_next_swap() {
  constexpr std::uint32_t wl_surface_frame = 3;
  static constexpr void (*on_done)(void*, void*, std::uint32_t) = [](void* state, void*, std::uint32_t) {
    static_cast<State*>(state)->drop_callback();
  };
  state_->callback =
      state_->send_request(state_->surface, wl_surface_frame, state_->callback_interface, nullptr);
  if (is_swap_pending())
    state_->add_listener(state_->callback, static_cast<const void*>(&on_done), state_.get());
}

bool Compositor::is_swap_pending() const { return state_->callback != nullptr; }

bool Compositor::is_lost() const {
  // When no events are requested, `poll` reports only a hang-up or an error.
  pollfd connection{.fd = state_->socket, .events = 0, .revents = 0};
  return poll(&connection, 1, 0) > 0;
}

}  // namespace tandem::engine
