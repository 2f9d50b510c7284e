#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <tandem/compute/memory.hpp>

namespace tandem::detail {

class Runtime;

/// Lets a handle find its Runtime, or learn that it has closed. The Runtime and its handles all share one.
///
/// Dropping a handle only adds its id to a list here, which is safe on any thread and in the middle of any
/// operation. The Runtime frees the resource at the start of its next call.
class RuntimeLink {
 public:
  explicit RuntimeLink(Runtime& runtime) : runtime_(&runtime) {}

  /// The Runtime. Throws `wrong_thread` or `closed`, naming `user`.
  Runtime& runtime(const std::string& user) const;
  void close() { runtime_ = nullptr; }

  void drop(BufferId id) noexcept;
  bool has_dropped() const { return has_dropped_.load(std::memory_order_acquire); }
  std::vector<BufferId> take_dropped();

 private:
  const std::thread::id owner_ = std::this_thread::get_id();
  Runtime* runtime_;
  std::mutex mutex_;
  std::vector<BufferId> dropped_;
  std::atomic<bool> has_dropped_ = false;
};

}  // namespace tandem::detail
