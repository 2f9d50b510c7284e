#pragma once

namespace tandem::detail {

/// Mesa's rusticl offers only the cards that RUSTICL_ENABLE names when the OpenCL loader starts. Unless that
/// variable is set, this sets it to the usual GPUs. Returns whether it holds that value, and not a user's.
bool enable_rusticl();

}  // namespace tandem::detail
