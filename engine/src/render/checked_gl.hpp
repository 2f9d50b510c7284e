#pragma once

#include <tandem/engine/view.hpp>

namespace tandem::engine {

/// Adds the items of a program's own view. Their GL calls get a scope that notices a write to what they
/// declare to be only read, and their errors are blamed on them.
void add_items_with_checked_gl(View& view, const ViewContext& context, Items& items);

}  // namespace tandem::engine
