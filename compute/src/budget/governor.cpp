#include "budget/governor.hpp"

#include <algorithm>
#include <cstdlib>

namespace tandem::detail {

Governor::Governor(Bytes capacity, Bytes headroom, Budget initial, std::optional<Bytes> share)
    : capacity_(capacity),
      headroom_(headroom),
      share_(share),
      requested_(initial.resolve(capacity)),
      hard_limit_(std::min(requested_.value_or(capacity), capacity)) {}

Governor::Target Governor::target() const {
  Target target{std::min(requested_.value_or(capacity_), capacity_), BudgetCause::requested};
  const auto lower_to = [&](Bytes bytes, BudgetCause cause) {
    if (bytes < target.bytes) target = {bytes, cause};
  };
  if (reading_) {
    const Bytes followed = std::min(reading_->followed, capacity_);
    lower_to(followed - std::min(followed, headroom_), BudgetCause::free_reading);
  } else if (!requested_) {
    lower_to(capacity_ / 4 * 3, BudgetCause::device_share);
  }
  if (share_ && !requested_) lower_to(*share_, BudgetCause::device_share);
  if (refusal_) lower_to(refusal_->limit, BudgetCause::driver_refusal);
  return target;
}

void Governor::request(Budget budget) {
  requested_ = budget.resolve(capacity_);
  hard_limit_ = std::max(hard_limit_, std::min(requested_.value_or(capacity_), capacity_));
  refusal_.reset();
}

// In theory, free + used is all that this program can have. But some drivers keep memory that has been
// released, and some never update the reading; trusting the sum would then shrink or grow the budget without
// end. So the estimate moves only as far as the reading itself has moved. The sum is trusted only when the
// reading has just changed by about as much as the ledger did.
void Governor::observe(Bytes free, Bytes used) {
  const Bytes sum = free + used;
  if (!reading_) {
    reading_ = {free, used, sum, sum};
    return;
  }
  Reading& last = *reading_;
  const auto freed = static_cast<std::int64_t>(free - last.free);
  const auto taken = static_cast<std::int64_t>(used - last.used);
  const auto moved = static_cast<Bytes>(std::abs(freed));
  if (taken != 0 && 8 * std::abs(freed + taken) <= std::abs(taken)) {
    last.obtainable = sum;
  } else if (freed < 0 && sum < last.obtainable) {
    last.obtainable -= std::min(moved, last.obtainable - sum);
  } else if (freed > 0 && sum > last.obtainable) {
    last.obtainable += std::min(moved, sum - last.obtainable);
  }
  last.obtainable = std::max(last.obtainable, free);
  last.free = free;
  last.used = used;
  // The budget falls at once, but rises by only a quarter of the difference, since a program that has freed
  // memory may soon take it again.
  last.followed = last.obtainable < last.followed ? last.obtainable
                                                  : last.followed + (last.obtainable - last.followed + 3) / 4;
  if (refusal_ && last.followed > refusal_->obtainable + headroom_) refusal_.reset();
}

void Governor::learn_refusal(Bytes limit) {
  refusal_ = {.limit = refusal_ ? std::min(refusal_->limit, limit) : limit,
              .obtainable = reading_ ? reading_->obtainable : capacity_,
              .frames_left = refusal_frames_};
}

void Governor::end_frame() {
  if (!refusal_) return;
  // The reading may show the shortage only after the refusal, so recovery is measured from its lowest point.
  if (reading_) refusal_->obtainable = std::min(refusal_->obtainable, reading_->obtainable);
  if (--refusal_->frames_left == 0) {
    refusal_.reset();
    refusal_frames_ *= 2;
  }
}

}  // namespace tandem::detail
