#pragma once

// Further calls on one allocation, the same for buffers and images. Each returns the driver's status.
// Those that take a Driver may also find it lost, and throw.

#include <span>

#include <tandem/compute/detail/cl_memory.hpp>

#include "driver/driver.hpp"

namespace tandem::detail {

/// Allocates and waits for a fill with zeros. Creating proves nothing: drivers take memory at the first
/// touch.
cl_int create_committed(Driver& driver, const Shape& shape, const std::string& name, ClMemory& memory);

cl_int enqueue_zeros(Driver& driver, const Enqueue& order, cl_mem memory, const Shape& shape);
/// `pattern` is one texel of an image. For a buffer it must pass `is_native_fill`.
cl_int enqueue_fill(Driver& driver, const Enqueue& order, cl_mem memory, const Shape& shape, const Part& part,
                    std::span<const std::byte> pattern);

}  // namespace tandem::detail
