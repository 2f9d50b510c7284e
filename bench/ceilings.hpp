#pragma once

#include <tandem/compute/device.hpp>

#include "benchmark.hpp"

namespace tandem::bench {

/// The device's FP32 rate on nothing but multiply-adds, in TFLOP/s.
double measure_arithmetic_ceiling(Device& device, const Settings& settings);

/// The device's rate of copying within its memory, bytes read plus bytes written, in GB/s: the better of a
/// kernel's and the driver's own.
double measure_copy_ceiling(Device& device, const Settings& settings);

}  // namespace tandem::bench
