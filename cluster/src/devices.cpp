#include "devices.hpp"

#include <algorithm>

#include <tandem/compute/detail/device_search.hpp>

namespace tandem::cluster {

DeviceInfo device_for(std::span<const DeviceInfo> devices, std::string_view selector,
                      const std::optional<DeviceUuid>& first, std::size_t place) {
  const DeviceInfo best = choose_device(devices, selector);
  std::vector<DeviceInfo> alike;
  std::ranges::copy_if(devices, std::back_inserter(alike), [&](const DeviceInfo& device) {
    return device.platform_id == best.platform_id && device.kind == best.kind &&
           device.shares_host_memory == best.shares_host_memory && detail::is_selected(device, selector);
  });
  auto taken = first ? std::ranges::find(alike, first, &DeviceInfo::uuid) : alike.end();
  if (taken == alike.end()) taken = std::ranges::find(alike, best.index, &DeviceInfo::index);
  return alike[(taken - alike.begin() + place) % alike.size()];
}

}  // namespace tandem::cluster
