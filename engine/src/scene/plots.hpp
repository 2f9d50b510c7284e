#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/plot_drawing.hpp"

namespace tandem::engine {

/// One series as a checkpoint holds it. The look of its plot is left to the program.
struct SavedSeries {
  std::string plot;
  std::string name;
  std::size_t history = 0;
  bool is_over_time = false;
  std::vector<PlotPoint> points;
};

/// Stores what `Frame::plot` has been given. Each call throws `invalid_argument` if it would give its frame
/// more than 256 plots, or one plot more than 64 series.
class Plots {
 public:
  /// Names a series, and the frame in which it is changed.
  struct Key {
    std::string_view plot;
    std::string_view series;
    std::uint64_t frame = 0;
  };

  /// Throws `invalid_argument` for a field that makes no sense.
  void describe(const Plot& description, std::uint64_t frame);
  /// Consecutive samples at one x, such as those of a frame's substeps, become one point.
  void add(const Key& key, double x, double y, bool is_time);
  /// Replaces all the points of a series.
  template <class Number>
  void set_curve(const Key& key, std::span<const Number> x, std::span<const Number> y) {
    std::vector<PlotPoint>& points = emptied_curve(key, x.size(), y.size());
    for (std::size_t i = 0; i < x.size(); ++i) points.emplace_back(x[i], y[i]);
  }
  /// The same for points that may each stand for several samples. `stroke` serves if the plot gives no style.
  void set_points(const Key& key, std::span<const PlotPoint> points, Stroke stroke);
  /// Adds an empty series if there is none, and otherwise only notes that the frame has named it.
  void keep(const Key& key) { series_of(plot_named(key.plot, key.frame), key); }
  /// The range that the plot's description gives its x axis.
  std::optional<ValueRange> x_range(std::string_view plot) const;
  /// Forgets the plots that the 1,200 frames before this one have not named.
  void forget_unused(std::uint64_t frame);

  std::vector<SavedSeries> save() const;
  /// Replaces all the points. The plots keep their descriptions.
  void restore(const std::vector<SavedSeries>& saved, std::uint64_t frame);

  bool is_empty() const { return plots_.empty(); }
  /// The plots in the order in which they were first named. They are valid until the next change.
  std::vector<PlotContent> contents() const;
  /// From now on, samples beyond a plot's history and plots that are forgotten are kept for `whole_run`.
  void keep_whole_run() { keeps_whole_run_ = true; }
  /// The forgotten plots and then the `contents`. A series that has outgrown its history is two curves in a
  /// row.
  std::vector<PlotContent> whole_run() const;

 private:
  struct Series {
    std::string name;
    std::uint64_t last_frame = 0;
    std::vector<PlotPoint> points;
    std::vector<PlotPoint> beyond_history;
    bool is_over_time = false;
    Stroke stroke = Stroke::solid;
  };
  struct Stored {
    std::string name;
    std::uint64_t last_frame = 0;
    Plot description;
    bool is_described = false;
    std::vector<Series> series;
  };

  Stored& plot_named(std::string_view name, std::uint64_t frame);
  static Series& series_of(Stored& plot, const Key& key);
  std::vector<PlotPoint>& emptied_curve(const Key& key, std::size_t x_count, std::size_t y_count);

  static PlotContent content_of(const Stored& plot, std::size_t place, bool is_whole);

  std::vector<Stored> plots_;
  std::vector<Stored> forgotten_;
  bool keeps_whole_run_ = false;
};

}  // namespace tandem::engine
