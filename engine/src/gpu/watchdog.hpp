#pragma once

#include <tandem/compute/device.hpp>

namespace tandem::engine {

/// Whether the operating system resets a GPU that spends two seconds on one batch of commands.
bool has_gpu_watchdog();

/// How many voxels or pixels one launch may visit under a watchdog. An integrated GPU takes about a tenth of
/// a second for them. Flush the queue after each such launch, or the driver joins them into one batch.
inline double most_visits_a_launch(const Device& device) { return 4e6 * device.info().compute_units; }

}  // namespace tandem::engine
