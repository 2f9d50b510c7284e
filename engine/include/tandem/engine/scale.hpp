#pragma once

namespace tandem {

/// How values are spaced along a colour map or an axis.
struct Scale {
  /// The kinds of spacing.
  enum class Kind { linear, log, symlog };

  /// Equal differences take equal lengths.
  static const Scale linear;
  /// Equal ratios take equal lengths. Zero and negative values lie below every range.
  static const Scale log;
  /// Logarithmic on both sides of zero, and nearly linear within `threshold` of it.
  static constexpr Scale symlog(double threshold) { return {Kind::symlog, threshold}; }

  /// Returns the place of `value` on the scale: the value itself, its logarithm to base 10, or
  /// asinh(value / threshold).
  double forward(double value) const;
  /// Returns the value at a place on the scale.
  double inverse(double place) const;

  /// Compares both fields.
  bool operator==(const Scale&) const = default;

  /// The kind of spacing.
  Kind kind = Kind::linear;
  /// For `symlog`. It must be positive.
  double threshold = 1.0;
};

inline constexpr Scale Scale::linear{};
inline constexpr Scale Scale::log{Kind::log};

}  // namespace tandem
