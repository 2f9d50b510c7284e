#pragma once

#include <vector>

#include "transports/transport.hpp"

namespace tandem::detail {

/// Must come before any sharing context or query in this process.
void prepare_gl_sharing(const WorkaroundSet& workarounds);

/// The properties of a context that shares with the current GL context, ending in 0.
std::vector<cl_context_properties> sharing_properties(cl_platform_id platform);

/// Whether `context` was created to share with the current GL context.
bool shares_with_current_gl(cl_context context);

/// The device of `platform` that its driver says runs the current GL context, or null. Some drivers crash.
cl_device_id device_running_gl(cl_platform_id platform);

std::unique_ptr<Transport> make_gl_sharing(const ClSide& cl, const WorkaroundSet& workarounds);

}  // namespace tandem::detail
