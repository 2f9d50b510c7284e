// Fitting a transfer function to a histogram.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "views/volumes/transfer_stops.hpp"

namespace tandem {
namespace engine {
namespace {

// The values that tell a volume's matter from its background, and its dense matter from the rest.
struct Landmarks {
  float floor;
  float dense;
  float top;
};

Landmarks landmarks_of(const Histogram& histogram) {
  const float bottom = histogram.quantile(0.001);
  const float highest = histogram.quantile(0.9999);
  if (highest <= bottom) {  // A constant, or a few specks in one.
    const float top = histogram.bounds().empty() ? 1.0f : histogram.bounds().max;
    const float floor = top > bottom ? bottom : top - std::max(std::abs(top), 1.0f);
    return {floor, std::midpoint(floor, top), top};
  }
  // Otsu's cut falls well into the matter where that is rare, so the floor is put a little below it.
  const float cut = histogram.threshold(bottom, highest);
  const float background =
      histogram.quantile(0.5 * static_cast<double>(histogram.count_between(bottom, cut)) /
                         static_cast<double>(histogram.count_between(bottom, highest)));
  const float floor = std::lerp(background, cut, 0.55f);
  const float top = histogram.quantile(0.995, cut);
  return {floor, std::clamp(histogram.threshold(cut, top), floor, top), top};
}

bool is_around_zero(const Histogram& histogram) {
  const float reach = std::min(-histogram.quantile(0.001), histogram.quantile(0.999));
  const float farthest = std::max(-histogram.quantile(0.001), histogram.quantile(0.999));
  return reach > farthest / 3 && std::abs(histogram.quantile(0.25)) < reach / 3 &&
         std::abs(histogram.quantile(0.75)) < reach / 3;
}

// As in bright-field microscopy, or a well of potential.
bool is_dark_on_bright(const Histogram& histogram) {
  const float bottom = histogram.quantile(0.001);
  const float highest = histogram.quantile(0.9999);
  return bottom < highest && histogram.quantile(0.25) > std::lerp(bottom, highest, 0.75f);
}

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
      return {{stop_at(std::lerp(floor, dense, 0.6f), 0xC9A27A, 0.0f), stop_at(dense, 0xEADCC3, 0.8f),
               stop_at(top, 0xFFFFFF, 1.0f)}};
    case TransferPreset::x_ray:
      return {
          {stop_at(floor, 0x2A5CAA, 0.0f), stop_at(dense, 0x9CCBFF, 0.03f), stop_at(top, 0xFFFFFF, 0.08f)}};
    case TransferPreset::fire:
      return {{stop_at(floor, 0x4A0C6B, 0.0f), stop_at(std::midpoint(floor, dense), 0xC73E4C, 0.03f),
               stop_at(dense, 0xF98E09, 0.15f), stop_at(top, 0xFCFFA4, 0.7f)}};
    case TransferPreset::diverging: {
      const float farthest = std::max(-histogram.quantile(0.001), histogram.quantile(0.999));
      const float reach = farthest > 0.0f ? farthest : 1.0f;
      return {{stop_at(-reach, 0x2F5FD8, 0.7f), stop_at(-0.15f * reach, 0xA8D0FF, 0.0f),
               stop_at(0.15f * reach, 0xFFC8A0, 0.0f), stop_at(reach, 0xD8382A, 0.7f)}};
    }
  }
  return {{stop_at(floor, 0x9A2A28, 0.0f), stop_at(std::lerp(floor, dense, 0.4f), 0xD9603C, 0.22f),
           stop_at(dense, 0xF2BC80, 0.8f), stop_at(top, 0xFFF8EC, 1.0f)}};
}

// Fades out just beyond the data. A stop at the fill value itself would squeeze the data into a sliver of the
// range.
void hide_fill(float fill, ValueBounds data, TransferFunction& transfer) {
  const bool is_above = fill > data.max;
  const TransferStop outermost = is_above ? transfer.stops.back() : transfer.stops.front();
  if (outermost.color.alpha == 0.0f) return;
  const float end = is_above ? std::max(data.max, outermost.value) : std::min(data.min, outermost.value);
  const float margin = (data.max - data.min) * (is_above ? 0.01f : -0.01f);
  transfer.stops.push_back({end + margin, outermost.color});
  transfer.stops.push_back({end + 2 * margin, with_opacity(outermost.color, 0.0f)});
  put_in_order(transfer.stops);
}

}  // namespace
}  // namespace engine

std::span<const std::string_view> transfer_preset_names() {
  static constexpr std::array<std::string_view, 6> names = {"automatic", "tissue", "bone",
                                                            "x-ray",     "fire",   "diverging"};
  return names;
}

TransferFunction TransferFunction::from_preset(TransferPreset preset, const Histogram& histogram) {
  TransferFunction transfer = engine::fit_preset(preset, histogram);
  for (const float fill : histogram.fill_values()) engine::hide_fill(fill, histogram.bounds(), transfer);
  return transfer;
}

}  // namespace tandem
