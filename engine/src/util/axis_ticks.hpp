#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>

#include <tandem/engine/layout.hpp>
#include <tandem/engine/scale.hpp>

#include "util/ticks.hpp"

namespace tandem::engine {

/// The values along an axis or a colour bar.
struct NumberLine {
  /// Where a value lies, from 0 at the range's `min` to 1 at its `max`. Everything lies in the middle of a
  /// range without width.
  double share_of(double value) const;

  ValueRange range;
  Scale scale;
};

/// The ticks of a line that spans `pixels` on the screen, where text is `text_scale` times its usual size.
/// Their texts are ready to draw. Automatic ones are few enough not to touch each other.
std::vector<Tick> axis_ticks(const NumberLine& line, const Ticks& choice, glm::vec2 pixels, float text_scale);

/// A number as fmt has written it, in the form that print has: "-2.5e-07" becomes "−2.5×10⁻⁷".
std::string typeset_number(std::string_view number);

/// Throws `invalid_argument`, naming `field`, if the choice makes no sense.
void check_ticks(const Ticks& choice, const std::string& field);

}  // namespace tandem::engine
