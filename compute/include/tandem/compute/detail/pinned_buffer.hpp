#pragma once

#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/compute/device.hpp>

namespace tandem::detail {

/// A buffer in host memory, which takes none of the device's. OpenCL has no call to pin memory, but mapping
/// this gives some. It is empty if the driver refuses.
ClMemory create_pinned_buffer(const DeviceInfo& device, cl_context context, Bytes size);

}  // namespace tandem::detail
