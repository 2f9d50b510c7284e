#pragma once

#include <cstddef>
#include <functional>

namespace tandem {

/// Returns one thread for each processor, and at most 16, because more would only wait for the memory or the
/// disk.
std::size_t worker_threads();

/// Calls `task(i)` for each i below `count`, on up to `threads` threads that include the caller's. Once a
/// task has thrown, no task with a higher i starts. The exception of the lowest i is rethrown, whatever the
/// timing. A StopScope of the caller holds in the tasks, and is asked before each.
void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task,
                     std::size_t threads = worker_threads());

}  // namespace tandem
