#pragma once

#include <string>
#include <string_view>

#include <tandem/engine/geometry.hpp>

namespace tandem::viewer {

/// Draws a number that can be dragged across about `span`, or typed. Returns whether the user has changed it.
bool edit_number(const char* id, double& value, double span);
/// Draws a row with the ends of a range, whose IDs are "from" and "to" within `label`.
bool edit_range(const std::string& label, std::string_view help, ValueRange& range, double span);

}  // namespace tandem::viewer
