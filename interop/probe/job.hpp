#pragma once

#include "probe/protocol.hpp"

namespace tandem::probe {

/// Makes the calls that may crash or hang, and prints a message before each.
void run_job(const detail::ProbeJob& job);

}  // namespace tandem::probe
