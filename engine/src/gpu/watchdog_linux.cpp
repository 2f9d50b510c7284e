#include "gpu/watchdog.hpp"

namespace tandem::engine {

bool has_gpu_watchdog() { return false; }

}  // namespace tandem::engine
