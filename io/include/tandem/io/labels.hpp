#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <tandem/io/volume_source.hpp>

namespace tandem {

/// Reads one channel and time step of a segmentation, and returns the values that it has, in rising order.
/// Missing voxels are left out. Returns nothing if a value is not a whole number, or if there are more than
/// `most`.
std::optional<std::vector<std::int64_t>> find_labels(const VolumeSource& source,
                                                     VolumeSelection selection = {},
                                                     std::size_t most = 1'000'000);

/// Returns a source in the same place, in which `labels[i]` has become `1 + i % period`, and any other value
/// 0. That brings labels of any size within the span of a view's categories. `labels` must rise.
std::shared_ptr<const VolumeSource> renumber_labels(std::shared_ptr<const VolumeSource> source,
                                                    std::vector<std::int64_t> labels, std::uint16_t period);

}  // namespace tandem
