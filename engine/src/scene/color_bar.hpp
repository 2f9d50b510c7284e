#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tandem/engine/colormap.hpp>
#include <tandem/engine/geometry.hpp>
#include <tandem/engine/scale.hpp>

namespace tandem::engine {

/// What a colour bar shows.
struct ColorBar {
  std::string label;
  Colormap map = Colormap::viridis;
  ValueRange range;
  Scale scale;
  /// Colours that are evenly spaced from the bottom of the bar to its top. If there are any, they replace
  /// the map.
  std::vector<Color> colors;
  /// The least and the greatest of the values, if they are known. Where one lies beyond the range, the bar
  /// gets a pointed end that is labelled with it.
  std::optional<ValueRange> extent;
  /// If there are any, the bar is a list of swatches with these names, for the values 0, 1 and so on. Their
  /// colours are in `colors`.
  std::vector<std::string> categories;
  /// The colours of the values below and above the range, if those differ from the map's ends.
  std::optional<Color> under;
  std::optional<Color> over;
};

}  // namespace tandem::engine
