#include "app/display_watch.hpp"

// On Windows, the desktop outlasts every program on it.
namespace tandem::engine {

DisplayWatch::DisplayWatch() = default;
DisplayWatch::~DisplayWatch() = default;
bool DisplayWatch::is_lost() const { return false; }

}  // namespace tandem::engine
