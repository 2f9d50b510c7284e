#pragma once

#include <string>
#include <vector>

namespace tandem::engine {

struct Tick {
  /// How far it lies from the range's `min` to its `max`.
  float share = 0.0f;
  /// It is empty for a minor tick.
  std::string text;
  double value = 0.0;
};

/// Multiples of 1, 2 or 5 times a power of ten, with about `most_steps` or fewer between them, and with just
/// the digits that tell them apart. The range may be reversed.
std::vector<Tick> ticks_between(double min, double max, int most_steps);

/// `value` in five digits, or as many more as it takes to tell how far it lies from `other`.
std::string text_apart_from(double value, double other);

}  // namespace tandem::engine
