#pragma once

#include <tandem/compute/access.hpp>
#include <tandem/core/detail/descriptor.hpp>

// What a SpillFile asks of the operating system, besides reading and writing.
namespace tandem::detail {

/// Whether the system knows that the file lies in memory rather than on a disk.
bool is_in_memory(const Descriptor& file);

/// Gives the blocks within `range` back to the file system, if that can make holes.
void punch_hole(const Descriptor& file, ByteRange range);

/// Shortens the file to nothing, and returns whether that worked.
bool make_empty(const Descriptor& file);

/// Asks the system to bring `range` into its cache, if it takes such advice, and returns at once.
void start_reading(const Descriptor& file, ByteRange range);

}  // namespace tandem::detail
