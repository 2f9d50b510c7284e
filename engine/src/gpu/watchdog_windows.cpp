#include "gpu/watchdog.hpp"

namespace tandem::engine {

bool has_gpu_watchdog() { return true; }

}  // namespace tandem::engine
