#pragma once

#include "memory/contents.hpp"

namespace tandem::detail {

/// Starts reading `part` of `entry`, and returns the handle of an UntypedReadback.
std::shared_ptr<Anchor> start_readback(Runtime& runtime, Entry& entry, const Part& part);

}  // namespace tandem::detail
