#include <tandem/engine/transfer_function.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include <tandem/core/error.hpp>
#include <tandem/core/text.hpp>

namespace tandem {
namespace {

Color with_opacity(Color color, float opacity) {
  color.alpha = opacity;
  return color;
}

TransferStop stop_at(float value, std::uint32_t rgb, float opacity) {
  return {value, with_opacity(Color::hex(rgb), opacity)};
}

// Stops at one value make a step, so they keep their order.
void put_in_order(std::vector<TransferStop>& stops) {
  for (auto stop = stops.begin(); stop != stops.end(); ++stop) {
    std::rotate(std::ranges::upper_bound(stops.begin(), stop, stop->value, {}, &TransferStop::value), stop,
                stop + 1);
  }
}

// Reads a number and the character after it from the front of `text`.
template <class Number, class... Base>
bool take_number(std::string_view& text, Number& number, std::string_view follower, Base... base) {
  text = trim(text);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  text.remove_prefix(end - text.data());
  if (error != std::errc{} || !(text.starts_with(follower) || text.empty())) return false;
  text.remove_prefix(std::min(follower.size(), text.size()));
  return true;
}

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

TransferFunction TransferFunction::from_colormap(Colormap map, ValueRange range,
                                                 std::span<const glm::vec2> opacity) {
  static constexpr std::array<glm::vec2, 3> rising = {{{0.1f, 0.0f}, {0.5f, 0.1f}, {1.0f, 0.6f}}};
  static constexpr std::array<glm::vec2, 4> both_ways = {
      {{0.0f, 0.5f}, {0.42f, 0.0f}, {0.58f, 0.0f}, {1.0f, 0.5f}}};
  if (opacity.empty()) opacity = is_diverging(map) ? std::span<const glm::vec2>(both_ways) : rising;
  TransferFunction curve;
  for (const glm::vec2 point : opacity) curve.stops.push_back({point.x, with_opacity({}, point.y)});
  put_in_order(curve.stops);

  constexpr int steps = 12;
  TransferFunction transfer = curve;
  for (int i = 0; i <= steps; ++i) {
    const float position = static_cast<float>(i) / steps;
    if (std::ranges::count(curve.stops, position, &TransferStop::value) == 0)
      transfer.stops.push_back({position, curve.at(position)});
  }
  for (TransferStop& stop : transfer.stops) {
    stop = {std::lerp(range.min, range.max, stop.value),
            with_opacity(sample(map, stop.value), stop.color.alpha)};
  }
  put_in_order(transfer.stops);
  return transfer;
}

TransferFunction TransferFunction::parse(std::string_view text) {
  TransferFunction transfer;
  bool is_valid = true;
  for (std::string_view rest = text; is_valid && !rest.empty();) {
    float value = 0.0f;
    std::uint32_t rgb = 0;
    float opacity = 0.0f;
    is_valid = take_number(rest, value, ":#") && rest.find(':') == 6 && take_number(rest, rgb, ":", 16) &&
               take_number(rest, opacity, ",") && std::isfinite(value) && opacity >= 0.0f && opacity <= 1.0f;
    transfer.stops.push_back(stop_at(value, rgb, opacity));
  }
  if (!is_valid || transfer.stops.size() < 2 ||
      !std::ranges::is_sorted(transfer.stops, {}, &TransferStop::value)) {
    throw Error(
        ErrorCode::usage, "--transfer",
        fmt::format(
            "'{}' is not a transfer function. List two or more stops in rising order, each a value, a "
            "colour and an opacity up to 1, as in 100:#b03020:0,400:#fff0e0:0.8.",
            text));
  }
  return transfer;
}

Color TransferFunction::at(float value) const {
  const auto above = std::ranges::upper_bound(stops, value, {}, &TransferStop::value);
  if (above == stops.begin()) return above->color;
  const auto& [start, from] = *std::prev(above);
  if (above == stops.end()) return from;
  const float share = (value - start) / (above->value - start);
  const Color& to = above->color;
  return {std::lerp(from.red, to.red, share), std::lerp(from.green, to.green, share),
          std::lerp(from.blue, to.blue, share), std::lerp(from.alpha, to.alpha, share)};
}

std::string TransferFunction::to_string() const {
  std::string text;
  for (const auto& [value, color] : stops) {
    const std::uint32_t bytes = color.packed();
    text += fmt::format("{}{}:#{:02x}{:02x}{:02x}:{:.3g}", text.empty() ? "" : ",", value, bytes & 0xFFU,
                        bytes >> 8 & 0xFFU, bytes >> 16 & 0xFFU, color.alpha);
  }
  return text;
}

std::span<const std::string_view> transfer_preset_names() {
  static constexpr std::array<std::string_view, 6> names = {"automatic", "tissue", "bone",
                                                            "x-ray",     "fire",   "diverging"};
  return names;
}

TransferFunction TransferFunction::from_preset(TransferPreset preset, const Histogram& histogram) {
  TransferFunction transfer = fit_preset(preset, histogram);
  for (const float fill : histogram.fill_values()) hide_fill(fill, histogram.bounds(), transfer);
  return transfer;
}

}  // namespace tandem
