#include <tandem/engine/colormap.hpp>

#include <algorithm>
#include <cmath>

#include <tandem/core/detail/make_error.hpp>

#include "util/colormap_data.hpp"

namespace tandem {
namespace {

constexpr std::array<std::string_view, 8> map_names{"viridis", "magma", "inferno",  "plasma",
                                                    "cividis", "gray",  "coolwarm", "icefire"};
constexpr std::array built_in_maps{&Colormap::viridis,  &Colormap::magma,   &Colormap::inferno,
                                   &Colormap::plasma,   &Colormap::cividis, &Colormap::gray,
                                   &Colormap::coolwarm, &Colormap::icefire};

}  // namespace

Colormap::Colormap() : Colormap(viridis) {}

Colormap::Colormap(int index) {
  if (static_cast<std::size_t>(index) >= built_in_maps.size()) {
    throw make_error(ErrorCode::invalid_argument, "Colormap",
                     "there is no colour map {}. They count from 0 to {}.", index, map_names.size() - 1);
  }
  *this = *built_in_maps[index];
}

Colormap::Colormap(std::span<const Color> colors)
    : size_(std::min(colors.size(), engine::ColormapEntries().size())) {
  if (size_ < 2)
    throw Error(ErrorCode::invalid_argument, "Colormap", "a colour map needs two or more colours.");
  for (std::size_t i = 0; i < size_; ++i) {
    const std::uint32_t bytes = colors[(i * (colors.size() - 1) + size_ / 2 - 1) / (size_ - 1)].packed();
    stops_[i] = (bytes & 0xFFU) << 16 | (bytes & 0xFF00U) | (bytes >> 16 & 0xFFU);
  }
}

std::span<const std::string_view> colormap_names() { return map_names; }

bool is_diverging(const Colormap& map) { return map.is_diverging_; }

Color sample(const Colormap& map, float position) {
  const std::span<const std::uint32_t> stops =
      map.size_ != 0 ? std::span(map.stops_).first(map.size_)
                     : std::span<const std::uint32_t>(engine::built_in_entries[map.built_in_]);
  const float scaled =
      (position > 0.0f ? std::min(position, 1.0f) : 0.0f) * static_cast<float>(stops.size() - 1);
  const std::size_t index = std::min(static_cast<std::size_t>(scaled), stops.size() - 2);
  const float share = scaled - static_cast<float>(index);
  const Color low = Color::hex(stops[index]);
  const Color high = Color::hex(stops[index + 1]);
  return {std::lerp(low.red, high.red, share), std::lerp(low.green, high.green, share),
          std::lerp(low.blue, high.blue, share)};
}

}  // namespace tandem
