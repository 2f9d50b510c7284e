#pragma once

#include "transports/transport.hpp"

namespace tandem::detail {

/// What this build, the device or the GL context lacks for external-memory, if anything.
std::optional<std::string> why_no_external_memory(const DeviceInfo& device, const gl::ContextInfo& gl);

TransportMaker start_external_memory(const DeviceInfo& device, const WorkaroundSet& workarounds);

}  // namespace tandem::detail
