#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "views/canvas.hpp"

namespace tandem::engine {

/// The recent samples of each `Frame::plot`.
class Plots {
 public:
  /// A sample at the time of the last one replaces it.
  void add(std::string_view name, double time, double value);
  /// Stacks them upward from the bottom right corner.
  void draw(Canvas& canvas) const;

 private:
  struct Sample {
    double time = 0.0;
    double value = 0.0;
  };
  struct Series {
    std::string name;
    std::deque<Sample> samples;
  };

  static void draw_series(const Series& series, Canvas& canvas, glm::vec2 min, glm::vec2 max, Color color);

  std::vector<Series> series_;
};

}  // namespace tandem::engine
