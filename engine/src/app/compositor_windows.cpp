#include "app/compositor.hpp"

// Windows has no Wayland. Its swaps wait for the monitor by themselves, so no window ever makes a Compositor.
namespace tandem::engine {

struct Compositor::State {};

bool Compositor::is_in_use() { return false; }

Compositor::Compositor(GLFWwindow* /*window*/) {}
Compositor::~Compositor() = default;
void Compositor::watch_next_swap() {}
bool Compositor::is_swap_pending() const { return false; }
bool Compositor::is_lost() const { return false; }

}  // namespace tandem::engine
