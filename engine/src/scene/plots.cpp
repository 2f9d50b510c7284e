#include "scene/plots.hpp"

#include <algorithm>
#include <cmath>

#include <tandem/core/detail/make_error.hpp>

#include "util/axis_ticks.hpp"

namespace tandem::engine {
namespace {

constexpr std::uint64_t frames_until_forgotten = 1200;
constexpr std::size_t most_plots = 256;
constexpr std::size_t most_series = 64;

/// Finds or adds the entry of a name, and notes that `frame` has used it. In a list of `most` entries, a new
/// one replaces the stalest. Returns null if this frame has used them all.
template <class Entry>
Entry* use_entry(std::vector<Entry>& entries, std::string_view name, std::uint64_t frame, std::size_t most) {
  auto entry = std::ranges::find(entries, name, &Entry::name);
  if (entry == entries.end()) {
    if (entries.size() == most) {
      const auto stalest = std::ranges::min_element(entries, {}, &Entry::last_frame);
      if (stalest->last_frame == frame) return nullptr;
      entries.erase(stalest);
    }
    entry = entries.insert(entries.end(), Entry{.name = std::string(name)});
  }
  entry->last_frame = frame;
  return &*entry;
}

void check_plot(const Plot& plot) {
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds)
      throw make_error(ErrorCode::invalid_argument, plot.name, "cannot plot '{}': {}.", plot.name, rule);
  };
  for (const auto& [name, axis] : {std::pair("x", &plot.x), std::pair("y", &plot.y)}) {
    check_ticks(axis->ticks, fmt::format("Plot::{}.ticks", name));
    require(axis->scale.threshold > 0.0 && std::isfinite(axis->scale.threshold),
            fmt::format("the threshold of its {} scale must be positive", name));
    if (!axis->range) continue;
    const auto [min, max] = *axis->range;
    require(std::isfinite(min) && std::isfinite(max) && min != max,
            fmt::format("its {} range, {} to {}, must have two different, finite ends", name, min, max));
    require(axis->scale.kind != Scale::Kind::log || (min > 0.0 && max > 0.0),
            fmt::format("its {} range, {} to {}, must be positive on a log scale", name, min, max));
  }
  require(!plot.area || is_within_whole(*plot.area), "its area must lie within fractions from 0 to 1");
  require(plot.size > 0.0f && plot.size <= 1.0f, "its size is a fraction, above 0 and at most 1");
  require(plot.history > 0, "its history must hold at least one sample");
  for (const SeriesStyle& style : plot.series) {
    require(style.width > 0.0f && style.width <= 100.0f,
            fmt::format("the width of '{}' must be above 0 and at most 100", style.name));
  }
}

}  // namespace

Plots::Stored& Plots::plot_named(std::string_view name, std::uint64_t frame) {
  Stored* const plot = use_entry(plots_, name, frame, most_plots);
  if (plot == nullptr) {
    throw make_error(ErrorCode::invalid_argument, name, "cannot plot '{}': a frame has at most {} plots.",
                     name, most_plots);
  }
  plot->description.name = name;
  return *plot;
}

Plots::Series& Plots::series_of(Stored& plot, const Key& key) {
  if (Series* const series = use_entry(plot.series, key.series, key.frame, most_series)) return *series;
  throw make_error(ErrorCode::invalid_argument, key.plot,
                   "cannot add '{}' to '{}': a plot has at most {} series.", key.series, key.plot,
                   most_series);
}

void Plots::describe(const Plot& description, std::uint64_t frame) {
  check_plot(description);
  Stored& plot = plot_named(description.name, frame);
  plot.description = description;
  plot.is_described = true;
}

void Plots::add(const Key& key, double x, double y, bool is_time) {
  Stored& plot = plot_named(key.plot, key.frame);
  Series& series = series_of(plot, key);
  series.is_over_time = is_time;
  std::vector<PlotPoint>& points = series.points;
  if (!points.empty() && points.back().x == x) return points.back().add(y);
  points.emplace_back(x, y);
  if (points.size() <= plot.description.history) return;
  const auto oldest_shown = points.end() - static_cast<std::ptrdiff_t>(plot.description.history);
  if (keeps_whole_run_)
    series.beyond_history.insert(series.beyond_history.end(), points.begin(), oldest_shown);
  points.erase(points.begin(), oldest_shown);
}

std::vector<PlotPoint>& Plots::emptied_curve(const Key& key, std::size_t x_count, std::size_t y_count) {
  if (x_count != y_count) {
    throw make_error(ErrorCode::invalid_argument, key.plot,
                     "cannot add '{}' to '{}': it has {} values of x and {} of y.", key.series, key.plot,
                     x_count, y_count);
  }
  Series& series = series_of(plot_named(key.plot, key.frame), key);
  series.is_over_time = false;
  series.beyond_history.clear();
  series.points.clear();
  series.points.reserve(x_count);
  return series.points;
}

void Plots::set_points(const Key& key, std::span<const PlotPoint> points, Stroke stroke) {
  Series& series = series_of(plot_named(key.plot, key.frame), key);
  series.is_over_time = false;
  series.beyond_history.clear();
  series.points.assign(points.begin(), points.end());
  series.stroke = stroke;
}

std::optional<ValueRange> Plots::x_range(std::string_view plot) const {
  const auto found = std::ranges::find(plots_, plot, &Stored::name);
  return found != plots_.end() ? found->description.x.range : std::nullopt;
}

void Plots::forget_unused(std::uint64_t frame) {
  const auto is_unused = [&](const Stored& plot) { return plot.last_frame + frames_until_forgotten < frame; };
  if (keeps_whole_run_) std::ranges::copy_if(plots_, std::back_inserter(forgotten_), is_unused);
  std::erase_if(plots_, is_unused);
}

std::vector<SavedSeries> Plots::save() const {
  std::vector<SavedSeries> saved;
  for (const Stored& plot : plots_) {
    for (const Series& series : plot.series)
      saved.push_back({plot.name, series.name, plot.description.history, series.is_over_time, series.points});
  }
  return saved;
}

void Plots::restore(const std::vector<SavedSeries>& saved, std::uint64_t frame) {
  std::erase_if(plots_, [](const Stored& plot) { return !plot.is_described; });
  for (Stored& plot : plots_) plot.series.clear();
  for (const SavedSeries& from : saved) {
    Stored& plot = plot_named(from.plot, frame);
    if (!plot.is_described) plot.description.history = std::max<std::size_t>(from.history, 1);
    Series& series = series_of(plot, {from.plot, from.name, frame});
    series.is_over_time = from.is_over_time;
    series.points = from.points;
  }
}

PlotContent Plots::content_of(const Stored& plot, std::size_t place, bool is_whole) {
  // Small plots of one series each are told apart by their colours.
  PlotContent content{.description = &plot.description,
                      .is_compact = !plot.is_described,
                      .first_color = !plot.is_described && plot.series.size() == 1 ? place : 0};
  for (const Series& series : plot.series) {
    if (is_whole) content.curves.push_back({series.name, series.beyond_history, series.stroke});
    content.curves.push_back({series.name, series.points, series.stroke});
    content.is_over_time = content.is_over_time || series.is_over_time;
  }
  const std::vector<SeriesStyle>& styles = plot.description.series;
  std::ranges::stable_sort(content.curves, {}, [&](const PlotCurve& curve) {
    return std::ranges::find(styles, curve.name, &SeriesStyle::name) - styles.begin();
  });
  return content;
}

std::vector<PlotContent> Plots::contents() const {
  std::vector<PlotContent> all;
  all.reserve(plots_.size());
  for (const Stored& plot : plots_) all.push_back(content_of(plot, all.size(), false));
  return all;
}

std::vector<PlotContent> Plots::whole_run() const {
  std::vector<PlotContent> all;
  for (const std::vector<Stored>* plots : {&forgotten_, &plots_}) {
    for (const Stored& plot : *plots) all.push_back(content_of(plot, all.size(), true));
  }
  return all;
}

}  // namespace tandem::engine
