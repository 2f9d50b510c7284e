#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "memory/governor.hpp"

namespace tandem::detail {

/// A line of an error that explains where the budget went.
struct LedgerLine {
  std::string name;
  Bytes bytes = 0;
  std::string_view note;
};

/// Every byte on the device, the budget that they must fit, and the counters that explain it.
class Ledger {
 public:
  explicit Ledger(const Governor& governor) : governor_(governor) {}

  Governor& governor() { return governor_; }
  /// The charges and counters, to read and to change. Call `note_peak` after raising a charge.
  MemoryStats& counts() { return counts_; }
  const MemoryStats& counts() const { return counts_; }
  Bytes used() const { return counts_.used(); }
  void note_peak() { counts_.peak = std::max(counts_.peak, used()); }

  /// Lists something that cannot be evicted, or changes its line.
  void set_fixed(BufferId id, LedgerLine line);
  void clear_fixed(BufferId id);
  Bytes fixed() const { return fixed_; }

  /// A launch needs `bytes` of evictable buffers at once, `first_this_frame` of them new to this frame.
  void note_working_set(Bytes bytes, Bytes first_this_frame);
  void end_frame();

  Bytes floor() const { return fixed_ + std::max(frame_.working_set, last_frame_.working_set); }
  /// The governor's target, raised to the floor as far as the hard limit allows.
  Bytes budget() const {
    return std::max(governor_.target().bytes, std::min(floor(), governor_.hard_limit()));
  }

  /// Throws `over_budget`, listing both sides, if `needs` cannot be on the device beside what is fixed.
  /// `lasting` of their bytes are to become fixed themselves.
  void require_fit(const std::string& subject, std::span<const LedgerLine> needs, Bytes lasting) const;
  bool can_fit(Bytes bytes) const {
    return bytes <= governor_.hard_limit() && fixed_ + bytes <= governor_.hard_limit();
  }
  /// Indented lines, largest first, each after a line break.
  static std::string list(std::vector<LedgerLine> lines);
  std::vector<LedgerLine> fixed_lines() const;

  MemoryStats snapshot() const;

 private:
  struct FrameNeeds {
    Bytes working_set = 0;
    Bytes touched = 0;
  };

  Governor governor_;
  MemoryStats counts_;
  std::map<BufferId, LedgerLine> fixed_lines_;
  Bytes fixed_ = 0;
  FrameNeeds frame_;
  FrameNeeds last_frame_;
};

}  // namespace tandem::detail
