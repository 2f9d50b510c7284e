#pragma once

#include <tandem/compute/device_info.hpp>

namespace tandem::cluster {

/// The device for the rank that is at `place` among those of its machine, whose first has taken the card
/// `first`.
///
/// The ranks take turns among the devices that `selector` matches, and that are of the same driver and kind
/// as the best of those. So they share a device only if there are too few.
DeviceInfo device_for(std::span<const DeviceInfo> devices, std::string_view selector,
                      const std::optional<DeviceUuid>& first, std::size_t place);

}  // namespace tandem::cluster
