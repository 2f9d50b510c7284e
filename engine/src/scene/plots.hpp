#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/canvas.hpp"

namespace tandem::engine {

/// The recent samples of each `Frame::plot`.
class Plots {
 public:
  /// Samples at one time, such as those of a frame's substeps, keep their least, greatest and last value.
  /// Throws `invalid_argument` if `frame` has more than 256 names.
  void add(std::string_view name, std::uint64_t frame, double time, double value);
  /// Forgets the names that the 1,200 frames before this one have not plotted.
  void forget_unused(std::uint64_t frame);
  bool is_empty() const { return series_.empty(); }
  /// Draws the plots, stacked upward from the bottom right corner, and to the left of any of the `bars` in
  /// their way.
  void draw(Canvas& canvas, std::span<const PixelRect> bars) const;

 private:
  /// All the samples at one time.
  struct Moment {
    double time = 0.0;
    double last = 0.0;
    /// The least and greatest of the finite samples. If there are none, `low` is above `high`.
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
    bool is_finite = true;
  };
  struct Series {
    std::string name;
    std::uint64_t last_frame = 0;
    std::deque<Moment> moments;
  };

  static void draw_series(const Series& series, Canvas& canvas, glm::vec2 min, glm::vec2 max, Color color);

  std::vector<Series> series_;
};

}  // namespace tandem::engine
