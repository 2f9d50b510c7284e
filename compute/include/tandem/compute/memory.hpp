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

std::string_view to_string(Policy policy);
/// Throws `usage`, listing the policies, for any other name.
Policy parse_policy(std::string_view name);

/// The nearest place that holds a buffer's current contents.
enum class Place { zeros, device, host, disk, source };

std::string_view to_string(Place place);

/// What a reservation is charged as. None is ever evicted.
enum class Charge {
  render,
  shared,
  other_card,  ///< GL memory on a card other than the Device's: shown, but not counted against the budget.
};

/// A buffer is evicted only when no buffer of lower priority can be.
enum class Priority { low, normal, high };

struct MemoryOptions {
  /// Device memory for rendering and compute together. A size or share is hard: what cannot fit is an error.
  Budget budget;
  /// Host memory for evicted data. Automatic is half of what the host has free: on an integrated GPU no more
  /// than the device's budget leaves, and on a CPU device none.
  Budget host_budget;
  /// Where data goes beyond the host budget. By default the cache folder.
  std::filesystem::path spill_directory;
  Policy policy = Policy::forecast;
};

/// Why the budget is what it is.
enum class BudgetCause {
  requested,       ///< By the options or `set_budget`.
  device_share,    ///< The default share of an integrated GPU, or of a device that gives no reading.
  free_reading,    ///< What the driver says that other programs have left.
  driver_refusal,  ///< What was in use when the driver refused more.
  floor,           ///< Less was called for, but this much cannot be evicted.
};

std::string_view to_string(BudgetCause cause);

/// The ledger and its counters at one moment.
struct MemoryStats {
  Bytes budget = 0;  ///< In force now.
  BudgetCause budget_cause = BudgetCause::requested;
  Bytes floor = 0;     ///< What cannot be evicted, with the largest recent working set.
  Bytes capacity = 0;  ///< The most that a budget can sensibly be.
  Bytes needed = 0;    ///< The budget under which the last frame would have evicted nothing.
  Bytes peak = 0;      ///< The highest that `used()` has been.

  Bytes render = 0;
  Bytes shared = 0;
  Bytes compute = 0;
  Bytes pool = 0;        ///< Allocations kept for reuse.
  Bytes other_card = 0;  ///< Not part of `used()`.

  Bytes host = 0;
  Bytes host_budget = 0;
  Bytes host_capacity = 0;
  Bytes disk = 0;
  Policy policy = Policy::forecast;

  // Since the device was opened.
  Bytes uploaded = 0;    ///< To managed buffers: restores and writes.
  Bytes downloaded = 0;  ///< From managed buffers: write-backs and reads.
  std::uint64_t evictions = 0;
  std::uint64_t restores = 0;
  std::uint64_t prefetches = 0;  ///< Restores that began before a launch needed them.
  std::uint64_t spills = 0;
  std::uint64_t allocations = 0;  ///< Of device memory, from the driver.
  std::uint64_t allocation_failures = 0;
  std::uint64_t launches = 0;

  Bytes used() const { return render + shared + compute + pool; }
};

/// Tells a buffer from all others of its device, also from those that are gone.
enum class BufferId : std::uint64_t {};

/// One row of the buffer table: a managed buffer or image, or a reservation.
struct BufferInfo {
  BufferId id{};
  std::string name;
  Bytes bytes = 0;
  Place place = Place::zeros;
  std::optional<Charge> charge;  ///< Set for a reservation.
  std::uint64_t restores = 0;
  std::uint64_t evictions = 0;
  Priority priority = Priority::normal;
  bool pinned = false;
};

/// Device memory that is charged to the ledger but allocated by someone else. Dropping it ends the charge.
class Reservation {
 public:
  Reservation() = default;
  Reservation(Reservation&&) noexcept = default;
  Reservation& operator=(Reservation&&) noexcept = default;

  /// Changes the charge, evicting first if it grows. On `over_budget` the old charge stands.
  void resize(Bytes bytes);
  /// 0 for an empty reservation.
  Bytes bytes() const;

 private:
  friend class Device;
  explicit Reservation(std::shared_ptr<detail::HandleState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::HandleState> state_;
};

}  // namespace tandem
