#pragma once

#include <string>
#include <vector>

#include <tandem/engine/geometry.hpp>

namespace tandem::engine {

struct Tick {
  /// How far it lies from the range's `min` to its `max`.
  float share = 0.0f;
  std::string text;
};

/// Multiples of 1, 2 or 5 times a power of ten, with about `most_steps` or fewer between them, and with just
/// the digits that tell them apart. The range may be reversed.
std::vector<Tick> ticks_between(double min, double max, int most_steps);

/// `value` in five digits, or as many more as it takes to tell how far it lies from `other`.
std::string text_apart_from(double value, double other);

inline std::vector<Tick> ticks_within(ValueRange range, int most_steps) {
  return ticks_between(range.min, range.max, most_steps);
}

}  // namespace tandem::engine
