#pragma once

#include <cstddef>
#include <functional>

namespace tandem {

/// One for each processor, and at most 16: more only wait for the memory or the disk.
std::size_t worker_threads();

/// Calls `task(i)` for each i below `count` on up to `threads` threads, the caller's among them. After a
/// failure no task with a higher i starts, and the exception of the lowest i is thrown, whatever the timing.
void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task,
                     std::size_t threads = worker_threads());

}  // namespace tandem
