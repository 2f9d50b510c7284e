#pragma once

#include <algorithm>
#include <cstddef>

#include <tandem/core/bytes.hpp>

namespace tandem::detail {

/// How far a prefetch looks ahead. A buffer in flight takes memory that could have kept another one resident,
/// so the window is only as long as overlap needs: one upload running, one queued behind it, one
/// write-back, and a second unless they are quick.
class PrefetchWindow {
 public:
  static constexpr std::size_t most_ahead = 8;

  enum class Action {
    upload,            ///< Make room for the buffer, and restore it.
    write_back,        ///< Only start the write-backs that will make room for it.
    early_write_back,  ///< The same, unless they are exchanges, which are quick.
    stop,
  };

  /// A buffer that could be evicted to make room for another.
  struct Victim {
    bool needs_write_back;
    /// Whether its last launch could both read and write it.
    bool was_last_updated;
    bool has_size_of_other;
    bool is_disk_in_use;
  };

  /// Whether a buffer may be evicted to make room for one that gets `action`.
  static bool may_evict(Action action, Victim victim) {
    // In a loop that updates equal buffers in place, a write-back only exchanges one for another. It finds
    // host memory free, and leaves a block that fits.
    const bool is_exchange = victim.was_last_updated && victim.has_size_of_other && !victim.is_disk_in_use;
    return action == Action::upload ||
           (victim.needs_write_back && (action == Action::write_back || !is_exchange));
  }

  /// `leeway` is how far the budget lies above the floor.
  explicit PrefetchWindow(Bytes leeway) : leeway_(leeway) {}

  /// Takes in the next buffer, of those already prefetched and then those expected, and says what it gets.
  Action add(Bytes bytes) {
    constexpr std::size_t uploads_ahead = 2;
    const std::size_t before = count_++;
    bytes_ += bytes;
    if (bytes_ > leeway_) return Action::stop;
    // A small transfer ends before the host can queue the next, so more of them are kept in flight.
    if (before < uploads_ahead || (before < most_ahead && bytes_ <= std::min(4 * mib, leeway_ / 16)))
      return Action::upload;
    if (before == uploads_ahead) return Action::write_back;
    return before == uploads_ahead + 1 ? Action::early_write_back : Action::stop;
  }

 private:
  Bytes leeway_;
  Bytes bytes_ = 0;
  std::size_t count_ = 0;
};

}  // namespace tandem::detail
