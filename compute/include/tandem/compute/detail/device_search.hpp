#pragma once

#include <string>
#include <vector>

#include <tandem/compute/device_info.hpp>

namespace tandem::detail {

/// A device that a driver offers, and that Tandem never chooses.
struct UnusedDevice {
  DeviceInfo info;
  /// Completes "it is not used, because ...".
  std::string reason;
};

struct DeviceSearch {
  /// With their indices set.
  std::vector<DeviceInfo> usable;
  std::vector<UnusedDevice> unused;
};

/// `list_devices`, together with what that leaves out.
DeviceSearch search_devices();

/// Decides which of the available devices are used. If `is_rusticl_unasked`, a GPU of rusticl's gives way to
/// one of another driver that is at least of its kind.
DeviceSearch sort_out(const std::vector<DeviceInfo>& offered, bool is_rusticl_unasked);

}  // namespace tandem::detail
