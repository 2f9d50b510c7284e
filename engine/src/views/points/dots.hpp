#pragma once

#include <memory>

#include <tandem/engine/views.hpp>

#include "scene/view.hpp"

namespace tandem::engine {

/// `PointStyle::dots`, for a view whose arrays have been checked.
std::shared_ptr<View> make_dots_view(const Points& view);

}  // namespace tandem::engine
