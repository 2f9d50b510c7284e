#include <tandem/io/detail/parallel.hpp>

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

namespace tandem {

std::size_t reading_threads() { return std::min(tbb::this_task_arena::max_concurrency(), 16); }

void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task, std::size_t grain) {
  // TBB would throw whichever exception came first in time, and a message must name a file's first fault.
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
  std::mutex mutex;
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain), [&](const auto& range) {
    for (std::size_t i = range.begin(); i < range.end() && i < first_failed; ++i) {
      try {
        task(i);
      } catch (...) {
        const std::scoped_lock lock(mutex);
        if (i > first_failed) return;
        first_failed = i;
        failure = std::current_exception();
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tandem
