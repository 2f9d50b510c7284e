// Takes the place of exporter_vulkan.cpp in a build without Vulkan's headers.

#include "transports/cl_side.hpp"
#include "transports/exporter.hpp"

namespace tandem::detail {

bool can_export() { return false; }

std::unique_ptr<Exporter> open_exporter(const DeviceUuid& /*card*/, const DeviceUuid& /*driver*/) {
  throw TransportFailure("Vulkan", "is not part of this build");
}

}  // namespace tandem::detail
