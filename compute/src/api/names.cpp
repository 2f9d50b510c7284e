
#include <tandem/compute/memory.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem {

std::string_view to_string(Policy policy) { return policy == Policy::lru ? "lru" : "forecast"; }

Policy parse_policy(std::string_view name) {
  for (const Policy policy : {Policy::forecast, Policy::lru}) {
    if (to_lower(trim(name)) == to_string(policy)) return policy;
  }
  throw make_error(ErrorCode::usage, name, "'{}' is not an eviction policy: choose forecast or lru", name);
}

std::string_view to_string(Packing packing) {
  if (packing == Packing::automatic) return "auto";
  return packing == Packing::on ? "on" : "off";
}

Packing parse_packing(std::string_view name) {
  for (const Packing packing : {Packing::automatic, Packing::on, Packing::off}) {
    if (to_lower(trim(name)) == to_string(packing)) return packing;
  }
  throw make_error(ErrorCode::usage, name, "'{}' is not a choice of packing: choose auto, on or off", name);
}

std::string_view to_string(Place place) {
  switch (place) {
    case Place::zeros: return "zeros";
    case Place::device: return "device";
    case Place::host: return "host";
    case Place::disk: return "disk";
    case Place::source: return "source";
    case Place::packed: return "packed";
  }
  return "unknown";
}

std::string_view to_string(BudgetCause cause) {
  switch (cause) {
    case BudgetCause::requested: return "requested";
    case BudgetCause::device_share: return "device_share";
    case BudgetCause::free_reading: return "free_reading";
    case BudgetCause::driver_refusal: return "driver_refusal";
    case BudgetCause::floor: return "floor";
  }
  return "unknown";
}

}  // namespace tandem
