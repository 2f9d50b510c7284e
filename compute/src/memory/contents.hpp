#pragma once

// Reading and changing a managed buffer's contents, wherever they are. Parts have been checked and are not
// empty.

#include "memory/residency.hpp"

namespace tandem::detail {

/// The host's end of `read_async`. The kernel queue keeps it alive until the bytes have landed.
struct Arrival {
  HostBlock bytes;
  Ticket ticket = 0;
  cl_int status = CL_SUCCESS;
};

void write_contents(Residency& residency, Entry& entry, const Part& part, const std::byte* from);
void read_contents(Residency& residency, Entry& entry, const Part& part, std::byte* to);
std::shared_ptr<Arrival> start_reading_contents(Residency& residency, Entry& entry, const Part& part);
void fill_contents(Residency& residency, Entry& entry, const Part& part, std::span<const std::byte> pattern);

}  // namespace tandem::detail
