#include "runtime/handle_state.hpp"

#include <tandem/core/detail/make_error.hpp>

#include "runtime/runtime.hpp"

namespace tandem::detail {

HandleState::HandleState(std::shared_ptr<RuntimeLink> link, Resource& resource, BufferId id, std::string name)
    : link_(std::move(link)), resource_(&resource), id_(id), name_(std::move(name)) {}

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
  // If the handle's own Device has closed or belongs to another thread, that is the more useful error, and
  // this call throws it.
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
