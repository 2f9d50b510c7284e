#pragma once

// The calls on one allocation that only this module needs. Each returns the driver's status, and throws if it
// finds that the device is lost.

#include <span>

#include <tandem/compute/detail/cl_memory.hpp>

#include "driver/driver.hpp"

namespace tandem::detail {

/// Allocates memory, fills it with zeros and waits for that. Drivers commit memory only when it is first
/// touched, so a successful clCreateBuffer alone does not show that there is room.
cl_int create_committed(Driver& driver, const Shape& shape, const std::string& name, ClMemory& memory);

cl_int enqueue_zeros(Driver& driver, const Enqueue& order, cl_mem memory, const Shape& shape);
/// `pattern` is one texel of an image. For a buffer it must pass `is_native_fill`.
cl_int enqueue_fill(Driver& driver, const Enqueue& order, cl_mem memory, const Shape& shape, const Part& part,
                    std::span<const std::byte> pattern);

}  // namespace tandem::detail
