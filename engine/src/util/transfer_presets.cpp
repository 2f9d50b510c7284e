
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "util/transfer_stops.hpp"

namespace tandem {
namespace engine {
namespace {

// The values that separate a volume's matter from its background, and its dense matter from the rest.
struct Landmarks {
  double floor;
  double dense;
  double top;
};

Landmarks landmarks_of(const Histogram& histogram) {
  const double bottom = histogram.quantile(0.001);
  const double highest = histogram.quantile(0.9999);
  if (highest <= bottom) {  // A constant, or a few specks in one.
    const double top = histogram.bounds().empty() ? 1.0 : histogram.bounds().max;
    if (top == 0 && histogram.bounds().min == 0) return {0.0, 0.5, 1.0};  // An empty mask has no matter.
    const double floor = top > bottom ? bottom : top - std::max(std::abs(top), 1.0);
    return {floor, std::midpoint(floor, top), top};
  }
  // Otsu's cut falls well into the matter where that is rare, so the floor is put a little below it.
  const double cut = histogram.threshold(bottom, highest);
  const double background =
      histogram.quantile(0.5 * static_cast<double>(histogram.count_between(bottom, cut)) /
                         static_cast<double>(histogram.count_between(bottom, highest)));
  const double floor = std::lerp(background, cut, 0.55);
  const double top = histogram.quantile(0.995, cut);
  return {floor, std::clamp(histogram.threshold(cut, top), floor, top), top};
}

bool is_around_zero(const Histogram& histogram) {
  const double reach = std::min(-histogram.quantile(0.001), histogram.quantile(0.999));
  const double farthest = std::max(-histogram.quantile(0.001), histogram.quantile(0.999));
  return reach > farthest / 3 && std::abs(histogram.quantile(0.25)) < reach / 3 &&
         std::abs(histogram.quantile(0.75)) < reach / 3;
}

// Whether the background is the highest values, as in bright-field microscopy or a potential well.
bool is_dark_on_bright(const Histogram& histogram) {
  const double bottom = histogram.quantile(0.001);
  const double highest = histogram.quantile(0.9999);
  // In a constant, a few specks may be the only lower values.
  if (highest <= bottom) return histogram.quantile(0) < bottom && histogram.quantile(1) <= bottom;
  return histogram.quantile(0.25) > std::lerp(bottom, highest, 0.75);
}

}  // namespace

TransferFunction fit_preset(TransferPreset preset, const Histogram& histogram) {
  if (preset == TransferPreset::automatic && is_dark_on_bright(histogram)) {
    TransferFunction transfer = fit_preset(TransferPreset::tissue, histogram.negated());
    std::ranges::reverse(transfer.stops);
    for (TransferStop& stop : transfer.stops) stop.value = -stop.value;
    return transfer;
  }
  const auto [floor, dense, top] = landmarks_of(histogram);
  if (preset == TransferPreset::automatic && is_around_zero(histogram)) preset = TransferPreset::diverging;
  switch (preset) {
    case TransferPreset::automatic:
    case TransferPreset::tissue: break;
    case TransferPreset::bone:
      return {{stop_at(std::lerp(floor, dense, 0.6), 0xC9A27A, 0.0f), stop_at(dense, 0xEADCC3, 0.8f),
               stop_at(top, 0xFFFFFF, 1.0f)}};
    case TransferPreset::x_ray:
      return {
          {stop_at(floor, 0x2A5CAA, 0.0f), stop_at(dense, 0x9CCBFF, 0.03f), stop_at(top, 0xFFFFFF, 0.08f)}};
    case TransferPreset::fire:
      return {{stop_at(floor, 0x4A0C6B, 0.0f), stop_at(std::midpoint(floor, dense), 0xC73E4C, 0.03f),
               stop_at(dense, 0xF98E09, 0.15f), stop_at(top, 0xFCFFA4, 0.7f)}};
    case TransferPreset::diverging: {
      const double farthest = std::max(-histogram.quantile(0.001), histogram.quantile(0.999));
      const double reach = farthest > 0.0 ? farthest : 1.0;
      return {{stop_at(-reach, 0x2F5FD8, 0.7f), stop_at(-0.15 * reach, 0xA8D0FF, 0.0f),
               stop_at(0.15 * reach, 0xFFC8A0, 0.0f), stop_at(reach, 0xD8382A, 0.7f)}};
    }
  }
  return {{stop_at(floor, 0x9A2A28, 0.0f), stop_at(std::lerp(floor, dense, 0.4), 0xD9603C, 0.22f),
           stop_at(dense, 0xF2BC80, 0.8f), stop_at(top, 0xFFF8EC, 1.0f)}};
}

}  // namespace engine

std::span<const std::string_view> transfer_preset_names() {
  static constexpr std::array<std::string_view, 6> names = {"automatic", "tissue", "bone",
                                                            "x-ray",     "fire",   "diverging"};
  return names;
}

TransferFunction TransferFunction::from_preset(TransferPreset preset, std::span<const float> values) {
  return engine::fit_preset(preset, Histogram(values));
}

}  // namespace tandem
