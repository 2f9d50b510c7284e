#pragma once

#include <string_view>

#include <tandem/compute/device.hpp>

namespace tandem::engine {

/// The word that the overlay and the report use for where a buffer is. For a reservation, it says how the
/// memory is charged.
inline std::string_view location_name(const BufferInfo& buffer) {
  if (!buffer.charge) return to_string(buffer.place);
  if (*buffer.charge == Charge::other_card) return "GL card";
  return *buffer.charge == Charge::render ? "render" : "shared";
}

/// The word that the overlay and the settings use for a priority.
inline const char* priority_name(Priority priority) {
  return priority == Priority::low ? "low" : priority == Priority::high ? "high" : "normal";
}

}  // namespace tandem::engine
