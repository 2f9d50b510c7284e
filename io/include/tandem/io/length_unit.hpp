#pragma once

#include <optional>
#include <string_view>

namespace tandem {

/// Returns the metres in a unit of length, such as "mm", "µm", "micron" or "nanometer", or nothing if it is
/// no such unit.
std::optional<double> metres_in_unit(std::string_view unit);

}  // namespace tandem
