#pragma once

#include "program/program_state.hpp"

namespace tandem::detail {

/// Checks the arguments, places the buffers and queues the kernel. If it throws the kernel has not run, but
/// for check mode's `access_violation`.
void launch_kernel(Runtime& runtime, const KernelState& kernel, const Range& range,
                   std::span<const Arg> args);

}  // namespace tandem::detail
