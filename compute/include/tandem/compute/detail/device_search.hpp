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
  /// The devices that may be chosen, with their indices set.
  std::vector<DeviceInfo> usable;
  std::vector<UnusedDevice> unused;
};

/// Asks the driver about a device. The result's `index` is 0.
DeviceInfo describe_device(cl_device_id id);
/// The entry of `listed` for `device`, or if that is null, for the first device of `context`.
DeviceInfo describe_adopted(cl_context context, cl_device_id device, std::span<const DeviceInfo> listed);

/// Whether `choose_device` may take this device for the selector.
bool is_selected(const DeviceInfo& device, std::string_view selector);

/// `list_devices`, together with what that leaves out.
DeviceSearch search_devices();

/// Decides which of the available devices are usable. If `is_rusticl_unasked`, a device of rusticl's is left
/// out when another driver offers a GPU that is at least as good.
DeviceSearch sort_out(const std::vector<DeviceInfo>& offered, bool is_rusticl_unasked);

/// Mesa's rusticl offers only the cards that RUSTICL_ENABLE names when the OpenCL loader starts. Unless that
/// variable is set, this sets it to the usual GPUs. Returns whether it holds that value, and not a user's.
bool enable_rusticl();

/// Says how to get an OpenCL driver on this operating system, and leaves out those that are installed.
std::string advice_on_drivers(bool has_rusticl, bool has_pocl);

}  // namespace tandem::detail
