#pragma once

#include <memory>

#include "scene/view.hpp"

namespace tandem::engine {

/// Lines that hide nothing and lie under all that is translucent, whatever their alpha. That is right for
/// those behind the data, and spares a frame the memory for translucent fragments.
std::shared_ptr<View> make_backdrop(const Lines& view);

}  // namespace tandem::engine
