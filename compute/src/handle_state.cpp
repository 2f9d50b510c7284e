#include "handle_state.hpp"

#include <tandem/core/detail/make_error.hpp>

#include "runtime.hpp"

namespace tandem::detail {

Runtime& RuntimeLink::runtime(const std::string& user) const {
  if (std::this_thread::get_id() != owner_) {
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

HandleState::HandleState(std::shared_ptr<RuntimeLink> link, Resource& resource, std::string name)
    : link_(std::move(link)), resource_(&resource), id_(resource.id), name_(std::move(name)) {}

HandleState& HandleState::of(const std::shared_ptr<HandleState>& handle) {
  if (!handle) throw_empty_handle();
  return *handle;
}

Runtime& HandleState::enter() const {
  Runtime& runtime = link_->runtime(name_);
  runtime.begin_call(name_);
  return runtime;
}

void HandleState::require_owner(const Runtime& runtime) const {
  if (runtime.has_link(*link_)) return;
  // A closed Device or another thread is the likelier cause, and `runtime` throws for those.
  link_->runtime(name_);
  throw_foreign(name_);
}

void throw_empty_handle() {
  throw Error(ErrorCode::closed, {}, "an empty handle was used: it was default-constructed or moved from.");
}

void throw_foreign(const std::string& name) {
  throw make_error(ErrorCode::invalid_argument, name, "'{}' belongs to another Device.", name);
}

}  // namespace tandem::detail
