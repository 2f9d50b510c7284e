#pragma once

// These functions read and change a managed buffer's contents, wherever they are. Each takes a part that lies
// within the buffer and is not empty.

#include "residency/residency.hpp"

namespace tandem::detail {

/// The destination of a `read_async`. The timeline keeps it alive until the bytes have arrived.
struct PendingRead {
  HostBlock bytes;
  Ticket ticket = 0;
  cl_int status = CL_SUCCESS;
};

void write_contents(Residency& residency, Entry& entry, const Part& part, const std::byte* from);
void read_contents(Residency& residency, Entry& entry, const Part& part, std::byte* to);
std::shared_ptr<PendingRead> start_reading_contents(Residency& residency, Entry& entry, const Part& part);
void fill_contents(Residency& residency, Entry& entry, const Part& part, std::span<const std::byte> pattern);
/// Makes the contents zeros. Only a buffer that cannot be evicted keeps its block.
void discard_contents(Residency& residency, Entry& entry);

}  // namespace tandem::detail
