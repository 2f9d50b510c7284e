#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tandem/core/bytes.hpp>

namespace tandem {

namespace detail {
class HandleState;
}

/// How the buffer to evict is chosen.
enum class Policy {
  forecast,  ///< The one whose next use is expected last; what is expected soon is prefetched.
  lru,       ///< The one used longest ago, with no prefetch. A baseline to compare with.
};

/// "forecast" or "lru".
std::string_view to_string(Policy policy);
/// Reads those names. Throws `usage`, listing the policies, for any other.
Policy parse_policy(std::string_view name);

/// Whether evicted buffers are packed, without loss, so that they take less room and cross the link sooner.
/// Data that does not shrink is left as it is.
enum class Packing {
  automatic,  ///< On a GPU, but not on a CPU device.
  on,         ///< On any device.
  off,        ///< Never.
};

/// "auto", "on" or "off".
std::string_view to_string(Packing packing);
/// Reads those names. Throws `usage`, listing them, for any other.
Packing parse_packing(std::string_view name);

/// The nearest place that holds a buffer's current contents.
enum class Place {
  zeros,   ///< Nowhere: the contents are all zeros, and take no memory.
  device,  ///< In the device's memory.
  host,    ///< In the host's memory.
  disk,    ///< In the spill file.
  source,  ///< Nowhere: the buffer's Source produces them when they are needed.
  packed,  ///< In the device's memory, packed. A kernel unpacks them when they are needed.
};

/// The enumerator's name, such as "host".
std::string_view to_string(Place place);

/// What a reservation is charged as. None is ever evicted.
enum class Charge {
  render,      ///< Memory that only GL uses, such as a framebuffer.
  shared,      ///< Memory that kernels and GL both use.
  other_card,  ///< GL memory on a card other than the Device's: shown, but not counted against the budget.
};

/// A buffer is evicted only when no buffer of lower priority can be.
enum class Priority {
  low,     ///< Evicted first.
  normal,  ///< The default.
  high,    ///< Evicted last.
};

/// The budgets of a Device, and where evicted data goes.
struct MemoryOptions {
  /// Device memory for rendering and compute together. Unless `budget_may_rise`, a size or a share is a hard
  /// limit: what cannot fit in it is an error.
  Budget budget;
  /// Host memory for evicted data. The automatic budget is half of what the host has free. On an integrated
  /// GPU it is no more than the device's budget leaves, and on a CPU device it is zero.
  Budget host_budget;
  /// Where data goes beyond the host budget. By default the cache folder.
  std::filesystem::path spill_directory;
  /// How the buffer to evict is chosen.
  Policy policy = Policy::forecast;
  /// Makes `budget` a wish, which rises to the floor as an automatic budget does.
  bool budget_may_rise = false;
  /// Whether evicted buffers are packed.
  Packing packing = Packing::automatic;
  /// How many processes run side by side with these options. Each takes an equal part of the host budget, and
  /// of the automatic budget of a device that uses the host's memory.
  unsigned host_sharers = 1;
};

/// Why the budget is what it is.
enum class BudgetCause {
  requested,       ///< By the options or `set_budget`.
  device_share,    ///< The default share of an integrated GPU, or of a device that gives no reading.
  free_reading,    ///< What the driver says that other programs have left.
  driver_refusal,  ///< What was in use when the driver refused more.
  floor,           ///< The budget would be lower, but this much cannot be evicted.
};

/// The enumerator's name, such as "free_reading".
std::string_view to_string(BudgetCause cause);

/// The ledger and its counters at one moment.
struct MemoryStats {
  Bytes budget = 0;                                   ///< The budget that is in force.
  BudgetCause budget_cause = BudgetCause::requested;  ///< Why it has that size.
  Bytes floor = 0;     ///< What cannot be evicted, plus the largest recent working set.
  Bytes capacity = 0;  ///< The most that the device can hold.
  Bytes needed = 0;    ///< The budget under which the last frame would have evicted nothing.
  Bytes peak = 0;      ///< The highest that `used()` has been.

  Bytes render = 0;      ///< Reserved for GL.
  Bytes shared = 0;      ///< Taken by shared buffers and textures.
  Bytes compute = 0;     ///< Taken by managed and borrowed memory.
  Bytes pool = 0;        ///< Allocations kept for reuse.
  Bytes packed = 0;      ///< The part of `compute` that holds packed copies.
  Bytes other_card = 0;  ///< GL memory on another card, which is not part of `used()`.

  Bytes host = 0;              ///< Contents that the host's memory holds.
  Bytes host_budget = 0;       ///< The host budget that is in force.
  Bytes host_capacity = 0;     ///< The host memory that this process may use.
  Bytes disk = 0;              ///< Contents that the spill file holds.
  Bytes saved_by_packing = 0;  ///< How much smaller the packed copies are than their contents, anywhere.
  Policy policy = Policy::forecast;  ///< The policy that is in force.

  // The rest count from when the Device was opened.
  Bytes uploaded = 0;                     ///< Over the link to managed buffers: restores and writes.
  Bytes downloaded = 0;                   ///< Over the link from them: write-backs and reads.
  std::uint64_t evictions = 0;            ///< Buffers taken off the device.
  std::uint64_t restores = 0;             ///< Buffers brought back to it.
  std::uint64_t prefetches = 0;           ///< Restores that began before a launch needed them.
  std::uint64_t spills = 0;               ///< Buffers written to the disk.
  std::uint64_t allocations = 0;          ///< Allocations of device memory from the driver.
  std::uint64_t allocation_failures = 0;  ///< Calls that the driver refused for lack of memory.
  std::uint64_t launches = 0;             ///< Kernels queued.

  /// The device memory that counts against the budget.
  Bytes used() const { return render + shared + compute + pool; }
};

/// Identifies a buffer among all those of its Device. An id is never used again.
enum class BufferId : std::uint64_t {};

/// One row of the buffer table: a managed buffer or image, or a reservation.
struct BufferInfo {
  BufferId id{};                         ///< Ids grow in the order of creation.
  std::string name;                      ///< The name that it was given.
  Bytes bytes = 0;                       ///< Its size.
  Place place = Place::zeros;            ///< Where its contents are.
  std::optional<Charge> charge;          ///< Set for a reservation.
  std::uint64_t restores = 0;            ///< How often it has been restored.
  std::uint64_t evictions = 0;           ///< How often it has been evicted.
  Priority priority = Priority::normal;  ///< As `set_priority` left it.
  bool pinned = false;                   ///< Whether it is pinned.
  std::uint64_t write_backs = 0;         ///< How many of its evictions had to copy it off the device.
  Bytes packed = 0;                      ///< The size of its packed copy, or 0 if it has none.
};

/// Device memory that is charged to the ledger but allocated by someone else. Dropping it ends the charge.
class Reservation {
 public:
  /// An empty reservation, which cannot be resized.
  Reservation() = default;
  /// Takes over another's charge, and leaves it empty.
  Reservation(Reservation&&) noexcept = default;
  /// Ends this charge, and takes over another's.
  Reservation& operator=(Reservation&&) noexcept = default;

  /// Changes the charge, evicting first if it grows. On `over_budget` the old charge stands.
  void resize(Bytes bytes);
  /// The size of the charge, which is 0 for an empty reservation.
  Bytes bytes() const;

 private:
  friend class Device;
  explicit Reservation(std::shared_ptr<detail::HandleState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::HandleState> state_;
};

}  // namespace tandem
