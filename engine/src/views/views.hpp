#pragma once

#include <memory>

#include "scene/view.hpp"

namespace tandem::engine {

/// These draw positions, which must be floats, that count from `origin`. They are for other views to draw
/// with.
std::shared_ptr<View> make_view_from(glm::dvec3 origin, const Lines& view);
std::shared_ptr<View> make_view_from(glm::dvec3 origin, const Arrows& view);

/// Lines that hide nothing and lie under all that is translucent, whatever their alpha. That is right for
/// those behind the data, and spares a frame the memory for translucent fragments.
std::shared_ptr<View> make_backdrop(const Lines& view);

}  // namespace tandem::engine
