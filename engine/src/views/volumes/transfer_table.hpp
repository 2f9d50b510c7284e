#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <tandem/compute/device.hpp>
#include <tandem/engine/volume.hpp>
#include <tandem/io/detail/histogram.hpp>

#include "gpu/kernel_types.hpp"

namespace tandem::engine {

/// The colour and opacity of every value that a voxel can have.
struct VoxelColors {
  /// Takes all the colours of the map over `range`, with the opacities that `from_colormap` takes.
  static VoxelColors of_map(const ColorBy& mapped, ValueRange range, std::span<const glm::vec2> opacity);
  /// Takes only the scale, and the colours for under, over and NaN, from `mapped`. On a log scale, stops that
  /// are not positive are put at the first that is, and there must be one.
  static VoxelColors of_transfer(const ColorBy& mapped, TransferFunction transfer);
  /// Gives the categories of `mapped` their colours.
  static VoxelColors of_categories(const ColorBy& mapped);

  /// The values of the first and the last stop. They always differ.
  ValueRange range() const;
  /// The same as places on the scale.
  ValueRange places() const;

  /// Its stops are at places on `scale`.
  TransferFunction transfer;
  Scale scale;
  /// By default, the colours of the first and the last stop.
  std::optional<Color> under;
  std::optional<Color> over;
  Color nan = Color::clear;
  bool has_categories = false;
  /// Whether the stops' opacities give way to one that fades out the lowest values, as suits a maximum.
  bool fades = false;
  /// It multiplies every opacity.
  float opacity = 1.0f;

  bool operator==(const VoxelColors&) const = default;
};

/// VoxelColors as kernels read them.
class TransferTable {
 public:
  static constexpr std::size_t size = TABLE_SIZE;
  /// How many entries span the range.
  static constexpr int range_entries = OVER_ENTRY - 1;

  /// Does nothing if it holds `colors` already.
  void set(Device& device, const VoxelColors& colors);

  double position_of(double value) const { return position_at(colors_.scale.forward(value)); }
  /// The position of a place on the scale.
  double position_at(double place) const { return (place - start_) * entries_per_unit_ + first_position_; }
  /// For each unit of places on the scale.
  double entries_per_unit() const { return entries_per_unit_; }
  bool shows_any(ValueBounds values) const;
  bool shows_under() const { return next_visible_on_host_.front() == 0; }
  bool shows_nan() const { return colors_.nan.alpha > 0.0f; }
  /// The position below which all is transparent.
  float first_visible() const;
  const Buffer<glm::vec4>& entries() const { return entries_; }
  const Buffer<std::uint16_t>& next_visible() const { return next_visible_; }

 private:
  VoxelColors colors_;
  double start_ = 0;
  double entries_per_unit_ = 1;
  double first_position_ = 1;
  std::vector<std::uint16_t> next_visible_on_host_;
  Buffer<glm::vec4> entries_;
  Buffer<std::uint16_t> next_visible_;
};

}  // namespace tandem::engine
