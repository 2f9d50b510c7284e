#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <tandem/engine/options.hpp>
#include <tandem/engine/scan_series.hpp>

namespace tandem::viewer {

/// One channel of a volume through time, and how it is coloured. It reads nothing until it is first shown.
class Channel {
 public:
  Channel(const std::shared_ptr<const VolumeSource>& source, std::size_t channel,
          const PyramidOptions& options);

  /// Asks for a time step, and returns whether it is built. Until then, the step before stays in view.
  bool show(std::size_t time, std::size_t fitted_time);
  /// Lets go of its pyramids and bricks.
  void hide();
  /// These need a call of `show` first. Ranges and presets are fitted to one step, so that colours keep their
  /// meaning through time.
  const Scan& scan() const { return steps().shown; }
  const Scan& wanted() const { return steps().wanted; }
  const Scan& fitted() const { return steps().fitted; }
  bool is_shown() const { return steps_.has_value(); }
  /// The user's range, or else the bulk of the values.
  ValueRange shown_range() const;

  void save(TextValues& state) const;
  void restore(const TextValues& saved);
  void reset();

  std::size_t index;
  std::string name;
  bool is_visible = false;
  Color color;
  std::optional<ValueRange> range;

 private:
  struct Steps {
    ScanSeries series;
    Scan wanted;
    Scan shown;
    Scan fitted;
    std::size_t fitted_time;
  };
  const Steps& steps() const;

  std::shared_ptr<const VolumeSource> source_;
  PyramidOptions options_;
  std::optional<Steps> steps_;
};

/// `range` if it has a width. Otherwise one that starts at zero, or lies around its only value.
ValueRange with_width(std::optional<ValueRange> range);
/// A colour of its own for each number, with neighbours far apart in hue.
Color color_of_number(std::int64_t number);
/// Draws a swatch that opens a picker. Returns whether `color` changed.
bool edit_color(Color& color);
/// Draws two boxes for numbers in the rest of a row. Each is dragged by a share of `width`, or typed in.
bool edit_pair(const char* first_name, double& first, const char* second_name, double& second, double width);

}  // namespace tandem::viewer
