#pragma once

#include <optional>

#include <tandem/compute/memory.hpp>

namespace tandem::detail {

/// Decides how large the budget should be, from what the program asked for, the readings of free memory and
/// the driver's refusals. It makes no driver call. The Ledger then raises that size to the floor.
class Governor {
 public:
  struct Target {
    Bytes bytes = 0;
    BudgetCause cause = BudgetCause::requested;
  };

  /// `headroom` is how much of the free memory to leave alone. An automatic budget stays within `share`,
  /// however much is free.
  Governor(Bytes capacity, Bytes headroom, Budget initial, std::optional<Bytes> share = std::nullopt);

  Bytes capacity() const { return capacity_; }
  /// The size to evict down to, and the reason for it.
  Target target() const;
  /// The size that may never be exceeded, even to reach the floor.
  Bytes hard_limit() const { return hard_limit_; }

  /// Makes every budget a wish, which only the device's capacity limits.
  void lift_hard_limit() { hard_limit_ = capacity_; }
  /// Changes the requested budget while running, and forgets past refusals. The hard limit only ever rises.
  void request(Budget budget);
  /// Takes in a reading: the driver says that `free` bytes are left, while the ledger holds `used`.
  void observe(Bytes free, Bytes used);
  /// Records that the driver would not give more than `limit`.
  void learn_refusal(Bytes limit);
  /// Forgets a refusal after some frames, since its cause may have gone. The wait doubles each time.
  void end_frame();

 private:
  struct Reading {
    Bytes free = 0;
    Bytes used = 0;
    Bytes obtainable = 0;  // what this program could hold in all, as the readings so far suggest
    Bytes followed = 0;    // `obtainable`, smoothed so that it rises slowly
  };
  struct Refusal {
    Bytes limit = 0;
    Bytes obtainable = 0;  // the reading's estimate when the driver refused
    std::uint64_t frames_left = 0;
  };

  Bytes capacity_;
  Bytes headroom_;
  std::optional<Bytes> share_;
  std::optional<Bytes> requested_;
  Bytes hard_limit_;
  std::optional<Reading> reading_;
  std::optional<Refusal> refusal_;
  std::uint64_t refusal_frames_ = 1000;
};

}  // namespace tandem::detail
