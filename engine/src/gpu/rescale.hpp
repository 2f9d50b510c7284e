#pragma once

#include <tandem/engine/geometry.hpp>

#include "gpu/kernel_types.hpp"

namespace tandem::engine {

/// These leave numbers and positions as they are.
inline constexpr Rescale no_rescale{.scale = 1.0f, .factor = 1.0f};
inline constexpr Placement no_placement{{no_rescale, no_rescale, no_rescale}};

/// Takes x to (x - origin) / unit. Both must be finite, and `unit` must not be zero.
Rescale make_rescale(double origin, double unit);

/// Takes the range's `min` to 0 and its `max` to 1.
inline Rescale make_rescale(ValueRange range) { return make_rescale(range.min, range.max - range.min); }

/// For GLSL, which takes a float x to ((x * [0] - [1]) - [2]) * [3].
inline glm::vec4 as_uniform(const Rescale& rescale) {
  return {rescale.scale, rescale.high, rescale.low, rescale.factor};
}

}  // namespace tandem::engine
