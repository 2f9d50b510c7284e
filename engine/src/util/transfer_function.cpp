#include <tandem/engine/transfer_function.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <tandem/core/detail/text.hpp>
#include <tandem/core/error.hpp>

#include "util/transfer_stops.hpp"

namespace tandem {
namespace {

using engine::stop_at;

// Reads "100:#b03020:0.5".
std::optional<TransferStop> parse_stop(std::string_view text) {
  const std::size_t hash = text.find(":#");
  if (hash == std::string_view::npos || text.find(':', hash + 1) != hash + 8) return std::nullopt;
  const std::optional<double> value = parse_number<double>(trim(text.substr(0, hash)));
  const std::optional<std::uint32_t> rgb = parse_number<std::uint32_t>(text.substr(hash + 2, 6), 16);
  const float opacity = parse_number<float>(trim(text.substr(hash + 9))).value_or(-1.0f);
  const bool is_valid = value && std::isfinite(*value) && rgb && opacity >= 0.0f && opacity <= 1.0f;
  return is_valid ? std::optional(stop_at(*value, *rgb, opacity)) : std::nullopt;
}

}  // namespace

TransferFunction TransferFunction::from_colormap(const Colormap& map, ValueRange range,
                                                 std::span<const glm::vec2> opacity) {
  return engine::spread_colormap(map, range, opacity, 12);
}

TransferFunction engine::spread_colormap(const Colormap& map, ValueRange range,
                                         std::span<const glm::vec2> opacity, int steps) {
  static constexpr std::array<glm::vec2, 3> rising = {{{0.1f, 0.0f}, {0.5f, 0.1f}, {1.0f, 0.6f}}};
  static constexpr std::array<glm::vec2, 4> both_ways = {
      {{0.0f, 0.5f}, {0.42f, 0.0f}, {0.58f, 0.0f}, {1.0f, 0.5f}}};
  if (opacity.empty()) opacity = is_diverging(map) ? std::span<const glm::vec2>(both_ways) : rising;
  TransferFunction curve;
  for (const glm::vec2 point : opacity) curve.stops.push_back({point.x, with_opacity({}, point.y)});
  put_in_order(curve.stops);

  TransferFunction transfer = curve;
  for (int i = 0; i <= steps; ++i) {
    const float position = static_cast<float>(i) / static_cast<float>(steps);
    if (std::ranges::count(curve.stops, double{position}, &TransferStop::value) == 0)
      transfer.stops.push_back({position, curve.at(position)});
  }
  for (TransferStop& stop : transfer.stops) {
    stop = {std::lerp(range.min, range.max, stop.value),
            with_opacity(sample(map, static_cast<float>(stop.value)), stop.color.alpha)};
  }
  put_in_order(transfer.stops);
  return transfer;
}

TransferFunction TransferFunction::parse(std::string_view text) {
  TransferFunction transfer;
  const std::vector<std::string_view> parts = split(text, ",");
  for (const std::string_view part : parts) {
    if (const std::optional<TransferStop> stop = parse_stop(part)) transfer.stops.push_back(*stop);
  }
  if (transfer.stops.size() < parts.size() || transfer.stops.size() < 2 ||
      !std::isfinite(transfer.range().max - transfer.range().min) ||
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

Color TransferFunction::at(double value) const {
  const auto above = std::ranges::upper_bound(stops, value, {}, &TransferStop::value);
  if (above == stops.begin()) return above->color;
  const auto& [start, from] = *std::prev(above);
  if (above == stops.end()) return from;
  const auto share = static_cast<float>((value - start) / (above->value - start));
  const Color& to = above->color;
  return {std::lerp(from.red, to.red, share), std::lerp(from.green, to.green, share),
          std::lerp(from.blue, to.blue, share), std::lerp(from.alpha, to.alpha, share)};
}

std::string TransferFunction::to_string() const {
  int digits = 7;
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const double size = std::max(std::abs(stops[i - 1].value), std::abs(stops[i].value));
    digits = std::max(digits, engine::digits_for(size, (stops[i].value - stops[i - 1].value) / 1e4));
  }
  std::string text;
  for (const auto& [value, color] : stops) {
    const std::uint32_t bytes = color.packed();
    text += fmt::format("{}{:.{}g}:#{:02x}{:02x}{:02x}:{:.3g}", text.empty() ? "" : ",", value, digits,
                        bytes & 0xFFU, bytes >> 8 & 0xFFU, bytes >> 16 & 0xFFU, color.alpha);
  }
  return text;
}

}  // namespace tandem
