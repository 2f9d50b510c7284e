#include "runtime/runtime_link.hpp"

#include <utility>

#include <tandem/compute/detail/hang_watch.hpp>
#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {

Runtime& RuntimeLink::runtime(const std::string& user) const {
  if (std::this_thread::get_id() != owner_ && !HangWatch::stands_in_for_owner()) {
    throw make_error(ErrorCode::wrong_thread, user,
                     "'{}' was used on a thread other than the one that made its Device. Only dropping a "
                     "handle is allowed there.",
                     user);
  }
  if (runtime_ == nullptr) {
    throw make_error(ErrorCode::closed, user,
                     "'{}' was used after its Device had closed. Keep the Device, or its owner, alive.",
                     user);
  }
  return *runtime_;
}

void RuntimeLink::drop(BufferId id) noexcept {
  const std::scoped_lock lock(mutex_);
  dropped_.push_back(id);
  has_dropped_.store(true, std::memory_order_release);
}

std::vector<BufferId> RuntimeLink::take_dropped() {
  const std::scoped_lock lock(mutex_);
  has_dropped_.store(false, std::memory_order_relaxed);
  return std::exchange(dropped_, {});
}

}  // namespace tandem::detail
