#pragma once

#include <cstddef>
#include <vector>

#include <tandem/engine/point_cloud.hpp>

namespace tandem::engine {

/// The customary colour of an ASPRS class.
Color class_color(std::size_t classification);
/// All 256 classes in those colours, without names.
std::vector<Category> customary_classes();

}  // namespace tandem::engine
