#include <tandem/core/detail/parallel.hpp>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include <tandem/core/stop_scope.hpp>

namespace tandem {
namespace {

// Loops on few threads have a pool of their own, because copying through the host is twice as fast when the
// same threads do it each time. A pool starts when it is first needed. It is never destroyed, as the
// destructor of another static object may have work for it.
boost::asio::thread_pool& pool_for(std::size_t threads) {
  if (threads <= worker_threads() / 2) {
    static auto* const narrow = new boost::asio::thread_pool(worker_threads() / 2 - 1);
    return *narrow;
  }
  static auto* const wide = new boost::asio::thread_pool(worker_threads());
  return *wide;
}

}  // namespace

std::size_t worker_threads() {
  static const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  return threads;
}

// oneTBB would do all of this, but Intel's OpenCL runtime does not load beside a TBB older than its own.
void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task, std::size_t threads) {
  struct Loop {
    explicit Loop(std::size_t tasks) : unfinished(tasks), first_failed(tasks) {}
    std::atomic<std::size_t> next = 0;
    // This is no std::latch, because that of MinGW's GCC 12 can miss its wake-up.
    std::atomic<std::size_t> unfinished;
    std::condition_variable finished;
    std::atomic<std::size_t> first_failed;
    std::mutex mutex;
    std::exception_ptr failure;
  };
  // A pool thread that starts late finds no task left and returns, so the caller never has to wait for a busy
  // pool.
  const auto loop = std::make_shared<Loop>(count);
  const auto work = [loop, count, &task, should_stop = StopScope::current()] {
    const StopScope scope(should_stop);
    for (std::size_t i = loop->next++; i < count; i = loop->next++) {
      try {
        if (i < loop->first_failed) {
          StopScope::throw_if_stopped();
          task(i);
        }
      } catch (...) {
        const std::scoped_lock lock(loop->mutex);
        if (i < loop->first_failed) loop->failure = std::current_exception();
        loop->first_failed = std::min(i, loop->first_failed.load());
      }
      if (--loop->unfinished != 0) continue;
      const std::scoped_lock lock(loop->mutex);
      loop->finished.notify_one();
    }
  };
  for (std::size_t helper = 1; helper < std::min(threads, count); ++helper)
    boost::asio::post(pool_for(threads), work);
  work();
  std::unique_lock lock(loop->mutex);
  loop->finished.wait(lock, [&] { return loop->unfinished == 0; });
  // A pool thread may be the last to hold the loop, and should not be the one that destroys the exception.
  if (loop->failure) std::rethrow_exception(std::exchange(loop->failure, nullptr));
}

}  // namespace tandem
