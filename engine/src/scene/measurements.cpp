#include "scene/measurements.hpp"

namespace tandem::engine {

Samples Measurements::add(const Plots::Key& key, Pending<PlotPoints> pending, Stroke stroke, bool waits) {
  // This comes first, since it throws if the frame has too many plots.
  plots_.keep(key);
  MeasuredCurve& curve = curves_[{std::string(key.plot), std::string(key.series)}];
  curve.frame = key.frame;
  curve.stroke = stroke;
  curve.add(std::move(pending));
  const bool is_new = curve.update(waits);
  Samples samples;
  if (const std::optional<PlotPoints>& points = curve.result()) {
    if (is_new) plots_.set_points(key, *points, stroke);
    for (const PlotPoint& point : *points) {
      if (point.low < point.high && point.low != point.y) samples.y.push_back(point.low);
      if (point.low < point.high && point.high != point.y) samples.y.push_back(point.high);
      samples.y.push_back(point.y);
      samples.x.resize(samples.y.size(), point.x);
    }
  }
  return samples;
}

std::optional<Statistics> Measurements::add(std::string_view name, std::uint64_t frame,
                                            Pending<Statistics> pending, bool waits) {
  LatestResult<Statistics>& latest = statistics_[std::string(name)];
  latest.frame = frame;
  latest.add(std::move(pending));
  latest.update(waits);
  return latest.result();
}

void Measurements::deliver(bool waits) {
  for (auto& [names, curve] : curves_) {
    if (curve.update(waits))
      plots_.set_points({names.first, names.second, curve.frame}, curve.result().value_or(PlotPoints()),
                        curve.stroke);
  }
}

void Measurements::forget_unused(std::uint64_t frame) {
  constexpr std::uint64_t frames_kept = 120;
  const auto is_unused = [&](const auto& entry) { return entry.second.frame + frames_kept < frame; };
  std::erase_if(curves_, is_unused);
  std::erase_if(statistics_, is_unused);
}

}  // namespace tandem::engine
