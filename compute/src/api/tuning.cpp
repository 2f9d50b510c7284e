#include <tandem/compute/detail/tuning.hpp>

#include "runtime/runtime.hpp"

namespace tandem::detail {

HardLimit hard_limit_of(const Device& device) {
  Ledger& ledger = runtime_of(device).enter().residency.ledger();
  return {ledger.governor().hard_limit(), ledger.fixed(), ledger.working_set_so_far()};
}

void set_priority(Device& device, BufferId id, Priority priority) {
  Runtime& runtime = runtime_of(device).enter();
  if (auto* entry = dynamic_cast<ManagedResource*>(runtime.find(id)))
    runtime.residency.set_priority(*entry, priority);
}

const UseLog& log_uses(Device& device) {
  std::optional<UseLogger>& logger = runtime_of(device).use_logger;
  return (logger ? *logger : logger.emplace()).log();
}

UseLog take_use_log(Device& device) {
  std::optional<UseLogger> logger = std::exchange(runtime_of(device).use_logger, std::nullopt);
  if (!logger) return {};
  UseLog log = logger->take();
  log.host_budget = device.stats().host_budget;
  return log;
}

void observe_builds(Device& device, std::function<void(const std::string& program)> observer) {
  runtime_of(device).build_observer = std::move(observer);
}

}  // namespace tandem::detail
