#include "planner/use_history.hpp"

#include <algorithm>
#include <limits>

namespace tandem::detail {
namespace {

// Launch counts drift from frame to frame, so gaps within an eighth of each other are the same gap.
bool is_same_gap(Tick a, Tick b) { return 8 * (std::max(a, b) - std::min(a, b)) <= std::max(a, b); }

Forecast expect_after(Tick last_use, Tick gap, Tick patience, bool reliable) {
  return {.due = last_use + gap,
          .expires = last_use + gap + patience + 1,
          .reliable = reliable,
          .abandoned = false};
}

}  // namespace

void UseHistory::record(Tick now, bool overwrites, bool was_missed) {
  if (ever_used()) {
    const auto gap = static_cast<std::uint32_t>(
        std::min<Tick>(now - last_use_, std::numeric_limits<std::uint32_t>::max()));
    if (was_missed && ever_reused()) {
      absence_repeats_ = is_same_gap(absence_, gap);
      absence_ = gap;
    }
    steady_gaps_ = ever_reused() && is_same_gap(gap, gaps_[0])
                       ? std::min<std::uint32_t>(steady_gaps_ + 1, remembered)
                       : 1;
    std::shift_right(gaps_.begin(), gaps_.end(), 1);
    gaps_[0] = gap;
    count_ = std::min<std::uint32_t>(count_ + 1, remembered);
    mean_gap_ += (static_cast<float>(gap) - mean_gap_) / static_cast<float>(count_);
  }
  last_use_ = now;
  overwrites_ = overwrites_ << 1 | (overwrites ? 1U : 0U);
  if (!overwrites) return;
  if (last_overwrite_ != 0) next_overwrite_ = 2 * now - last_overwrite_;
  last_overwrite_ = now;
}

bool UseHistory::is_overwritten_at(Tick due) const {
  // Scrubs and pauses stretch some laps of a ring, so only a use in the first half is taken for a read.
  return next_overwrite_ > last_use_ && 2 * due > last_use_ + next_overwrite_;
}

bool UseHistory::expects_overwrite() const {
  const std::uint32_t uses = count_ + 1;
  for (std::uint32_t length = 1; length < uses; ++length) {
    const std::uint32_t compared = (1U << (uses - length)) - 1;
    if (((overwrites_ ^ overwrites_ >> length) & compared) == 0)
      return (overwrites_ >> (length - 1) & 1) != 0;
  }
  return false;
}

std::size_t UseHistory::cycle_length() const {
  if (count_ > 1 && steady_gaps_ == count_) return 1;
  std::size_t best = 0;
  std::size_t best_run = 0;
  for (std::size_t length = 1; length < count_ && length <= remembered / 2; ++length) {
    std::size_t run = 0;
    while (run + length < count_ && is_same_gap(gaps_[run], gaps_[run + length])) ++run;
    // A cycle counts once it has repeated in full, or for as long as there is history.
    const bool is_whole_history = run + length == count_;
    if (is_whole_history && 2 * run >= length) return length;
    if (run >= std::max<std::size_t>(length, 2) && run > best_run) {
      best = length;
      best_run = run;
    }
  }
  return best;
}

Forecast UseHistory::forecast(Tick first_gap) const {
  if (!ever_reused()) return expect_after(last_use_, first_gap, first_gap / 2, false);
  if (const std::size_t length = cycle_length()) {
    const Tick gap = gaps_[length - 1];
    return expect_after(last_use_, gap, gap / 3, true);
  }
  // Two different gaps are most often the start of an alternation.
  if (count_ == 2) return expect_after(last_use_, gaps_[1], gaps_[1] / 2, false);
  const auto mean = static_cast<Tick>(mean_gap_);
  return expect_after(last_use_, mean, mean, false);
}

Forecast UseHistory::revise(Tick now) const {
  const Tick age = now - last_use_;
  if (absence_ > age) return expect_after(last_use_, absence_, absence_ / 2, absence_repeats_);
  return {};
}

}  // namespace tandem::detail
