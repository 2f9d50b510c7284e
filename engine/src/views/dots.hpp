#pragma once

#include <memory>

#include <tandem/engine/views.hpp>

#include "views/drawing.hpp"

namespace tandem::engine {

/// `PointStyle::dots`, for a view whose arrays have been checked.
std::shared_ptr<Drawing> make_dots_drawing(const Points& view);

}  // namespace tandem::engine
