#pragma once

#include <cstddef>
#include <functional>

namespace tandem {

/// How many threads are worth giving to reading one file.
std::size_t reading_threads();

/// Calls `task(i)` for each i below `count` on several threads, the caller's among them. A run of up to
/// `grain` tasks is not worth sharing. After a failure no task with a higher i starts, and the exception of
/// the lowest i is thrown, whatever the timing.
void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task, std::size_t grain = 1);

}  // namespace tandem
