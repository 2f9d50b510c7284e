#pragma once

#include <array>
#include <cstdint>

namespace tandem::detail {

/// The planner's clock. It counts the launches that use managed memory.
using Tick = std::uint64_t;

/// When a buffer's next use is expected.
struct Forecast {
  Tick due = 0;           ///< When the use is most likely.
  Tick expires = 0;       ///< With no use by then, the forecast was wrong and must be revised.
  bool reliable = false;  ///< It repeats a pattern, so it is worth a prefetch.
  bool abandoned = true;  ///< Nothing in the history suggests another use.
};

/// The gaps between one buffer's recent uses, from which it forecasts the next.
///
/// Frame loops repeat, so the gaps do too: they are all equal in a plain loop, alternate in a ping-pong or a
/// scrub, and go short, short, long under a stencil. The forecast continues the cycle that fits the latest
/// gaps. If none fits it uses the mean gap, which ranks buffers by how often they are used.
class UseHistory {
 public:
  bool ever_used() const { return last_use_ != 0; }
  bool ever_reused() const { return count_ != 0; }
  Tick last_use() const { return last_use_; }

  /// Records a use. `was_missed` says that the forecast had expired, so that the gap which ends now broke the
  /// pattern. Such a gap is called an absence.
  void record(Tick now, bool overwrites, bool was_missed);
  /// Whether the next use is expected to overwrite the buffer, so that restoring it would be wasted.
  bool expects_overwrite() const;
  /// Whether a use at `due` would be the next overwrite, going by the gap between the last two.
  bool is_overwritten_at(Tick due) const;
  /// The forecast just after a use. `first_gap` is how long other buffers have lately taken to be used a
  /// second time.
  Forecast forecast(Tick first_gap) const;
  /// A new forecast, after the last one has expired at `now`.
  Forecast revise(Tick now) const;

 private:
  static constexpr std::size_t remembered = 12;

  /// The length of the shortest cycle that the latest gaps follow; 0 if there is none.
  std::size_t cycle_length() const;

  Tick last_use_ = 0;
  Tick last_overwrite_ = 0;
  Tick next_overwrite_ = 0;
  std::array<std::uint32_t, remembered> gaps_{};  // newest first
  std::uint32_t count_ = 0;
  std::uint32_t steady_gaps_ = 0;  // how many of the newest are alike, which spares a plain loop the search
  std::uint32_t absence_ = 0;      // the last gap that broke the pattern, as when a brick leaves the view
  std::uint32_t overwrites_ = 0;   // a bit for each use, the newest lowest
  float mean_gap_ = 0;
  bool absence_repeats_ = false;
};

}  // namespace tandem::detail
