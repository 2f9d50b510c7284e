#include <tandem/core/stop_scope.hpp>

#include <utility>

#include <tandem/core/error.hpp>

namespace tandem {
namespace {

thread_local const StopScope* innermost_scope = nullptr;

}  // namespace

StopScope::StopScope(std::function<bool()> should_stop)
    : should_stop_(std::move(should_stop)), outer_(std::exchange(innermost_scope, this)) {}

StopScope::~StopScope() { innermost_scope = outer_; }

std::function<bool()> StopScope::current() {
  return innermost_scope != nullptr ? innermost_scope->should_stop_ : nullptr;
}

void StopScope::throw_if_stopped() {
  if (innermost_scope != nullptr && innermost_scope->should_stop_ && innermost_scope->should_stop_())
    throw Error(ErrorCode::closed, "", "the reading was stopped before it had finished.");
}

}  // namespace tandem
