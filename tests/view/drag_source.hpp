#pragma once

#include <functional>
#include <string>

namespace tandem::test {

/// Drops a list of URIs on the focused X window, as a file manager does. `let_target_run` must have that
/// window handle its events. Returns whether the window took the list.
bool drop_on_window(const std::string& uri_list, const std::function<void()>& let_target_run);

}  // namespace tandem::test
