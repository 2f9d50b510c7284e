#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tandem/compute/device.hpp>

namespace soak {

/// Makes the allocator give freed memory back at once, so that resident memory is memory in use. Otherwise
/// glibc keeps up to 64 MiB in the heap of each worker thread, and takes many rounds to get there.
void keep_no_free_memory();

/// What the process holds at one moment.
struct Footprint {
  tandem::Bytes resident = 0;  ///< Host memory, as the system counts it.
  tandem::Bytes ledger = 0;    ///< On the device, the host and the disk together.
  std::uint64_t ledger_rows = 0;
  std::uint64_t descriptors = 0;
  std::uint64_t threads = 0;
  /// The free memory of the GL card, where its driver tells. Other programs move it too.
  std::optional<tandem::Bytes> card_free;

  static Footprint measure(const tandem::Device& device);
  std::string describe() const;
};

/// Names each measure that has grown over `rounds`, four or more footprints taken in like states.
///
/// The first half is left for caches to fill. What stays free of growth is the lowest of the last quarter,
/// against the highest of the quarter that ends that half: memory to within `allowance`, the ledger's
/// bytes to within 256 KiB, and counts exactly.
std::vector<std::string> find_growth(std::span<const Footprint> rounds, tandem::Bytes allowance);

}  // namespace soak
