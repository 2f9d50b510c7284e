#pragma once

#include <cstdint>
#include <memory>

namespace tandem::detail {

struct ChecksumResult;

/// The checksum of a buffer as it was at one point of the kernel queue. The device may still be computing it.
/// It is null if the driver refused to compute it.
using Checksum = std::shared_ptr<const ChecksumResult>;

/// How contents compare with an earlier checksum. `unknown` means that the driver failed to tell, and callers
/// then assume a change.
enum class Comparison : std::uint8_t { same, different, unknown };

}  // namespace tandem::detail
