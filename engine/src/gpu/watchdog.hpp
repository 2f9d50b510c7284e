#pragma once

namespace tandem::engine {

/// Whether the operating system resets a GPU that spends two seconds on one batch of commands.
bool has_gpu_watchdog();

}  // namespace tandem::engine
