#pragma once

#include <cstdint>
#include <vector>

#include <tandem/compute/device.hpp>
#include <tandem/engine/volume.hpp>
#include <tandem/io/detail/histogram.hpp>

#include "gpu/kernel_types.hpp"

namespace tandem::engine {

/// A transfer function as kernels read it.
class TransferTable {
 public:
  static constexpr std::size_t size = TABLE_SIZE;

  /// The range of values that a table of `transfer` spans. Its ends always differ.
  static ValueRange range_of(const TransferFunction& transfer);

  /// Does nothing if it holds `transfer` already.
  void set(Device& device, const TransferFunction& transfer);

  double position_of(double value) const { return (value - start_) * entries_per_unit_; }
  double entries_per_unit() const { return entries_per_unit_; }
  bool shows_any(ValueBounds values) const;
  /// The position below which all is transparent.
  float first_visible() const;
  const Buffer<glm::vec4>& entries() const { return entries_; }
  const Buffer<std::uint16_t>& next_visible() const { return next_visible_; }

 private:
  TransferFunction transfer_;
  double start_ = 0;
  double entries_per_unit_ = 1;
  std::vector<std::uint16_t> next_visible_on_host_;
  Buffer<glm::vec4> entries_;
  Buffer<std::uint16_t> next_visible_;
};

}  // namespace tandem::engine
