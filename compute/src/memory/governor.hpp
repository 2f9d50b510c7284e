#pragma once

#include <optional>

#include <tandem/compute/memory.hpp>

namespace tandem::detail {

/// Decides how large the budget is, from the request, the free-memory readings and the driver's refusals.
/// Like the planner it knows no driver. The floor is the ledger's business.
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
  /// What to evict down to.
  Target target() const;
  /// What may never be passed, even for the floor.
  Bytes hard_limit() const { return hard_limit_; }

  /// A request made while running, which gives way at the floor. It also forgets past refusals.
  void request(Budget budget);
  /// The driver says that `free` is left while the ledger holds `used`.
  void observe(Bytes free, Bytes used);
  /// The driver would not give more than this.
  void learn_refusal(Bytes limit);
  /// A refusal is tested again after some frames, twice as many each time: its cause may have gone.
  void end_frame();

 private:
  struct Reading {
    Bytes free = 0;
    Bytes used = 0;
    Bytes obtainable = 0;  // what this program could hold in all, as the readings so far suggest
    Bytes followed = 0;    // the same, but slow to rise
  };
  struct Refusal {
    Bytes limit = 0;
    Bytes obtainable = 0;  // at the time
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
