#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "budget/governor.hpp"

namespace tandem::detail {

/// What a byte on the device is charged as. Only `other_card` does not count against the budget.
enum class Account { render, shared, compute, packed, pool, other_card };

/// A line of an error that explains where the budget went.
struct LedgerLine {
  std::string name;
  Bytes bytes = 0;
  std::string_view note;
};

/// Statistics that only grow, and that no decision depends on. MemoryStats describes each.
struct MemoryCounters {
  Bytes uploaded = 0;
  Bytes downloaded = 0;
  std::uint64_t evictions = 0;
  std::uint64_t restores = 0;
  std::uint64_t prefetches = 0;
  std::uint64_t spills = 0;
  std::uint64_t allocations = 0;
  std::uint64_t allocation_failures = 0;
  std::uint64_t launches = 0;
};

/// Accounts for every byte on the device, and knows the budget that they must fit.
///
/// Only the Ledger changes a charge. Whoever has memory holds a Token for it, so a charge cannot outlive its
/// memory or be given back twice. The Ledger must outlive its tokens.
class Ledger {
  using FixedLines = std::multimap<BufferId, LedgerLine>;

 public:
  /// A charge, which ends when the token is dropped.
  class Token {
   public:
    Bytes bytes() const { return ledger_ ? ledger_.get_deleter().bytes : 0; }

   private:
    friend class Ledger;
    struct GiveBack {
      Account account;
      Bytes bytes;
      void operator()(Ledger* ledger) const { ledger->balance(account) -= bytes; }
    };
    std::unique_ptr<Ledger, GiveBack> ledger_;
  };

  /// A line in the list of what cannot be evicted, which is removed when the token is dropped.
  class FixedToken {
    friend class Ledger;
    struct Remove {
      FixedLines::iterator line;
      void operator()(Ledger* ledger) const;
    };
    std::unique_ptr<Ledger, Remove> ledger_;
  };

  explicit Ledger(const Governor& governor) : governor_(governor) {}
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  /// Charges `bytes` without checking the budget: the caller has made room.
  [[nodiscard]] Token charge(Account account, Bytes bytes);
  /// Changes the size of a charge.
  void resize(Token& token, Bytes bytes);
  /// Moves a charge to another account.
  void transfer(Token& token, Account account);
  /// Lists memory that cannot be evicted, which raises the floor. `id` gives the line its place in errors.
  [[nodiscard]] FixedToken list_fixed(BufferId id, LedgerLine line);

  Bytes charged(Account account) const { return balances_[static_cast<std::size_t>(account)]; }
  /// The bytes that hold contents: all that count against the budget, less the pool.
  Bytes occupied() const {
    return charged(Account::render) + charged(Account::shared) + charged(Account::compute) +
           charged(Account::packed);
  }
  /// All the bytes that count against the budget.
  Bytes used() const { return occupied() + charged(Account::pool); }
  /// The bytes that cannot be evicted.
  Bytes fixed() const { return fixed_; }
  /// The least budget under which the recent launches and leases can run.
  Bytes floor() const {
    const Bytes for_leases = std::max({frame_.leased, last_frame_.leased, leased_}) - leased_;
    return fixed_ + std::max({frame_.working_set, last_frame_.working_set, for_leases});
  }
  /// The largest working set of the frame in progress.
  Bytes working_set_so_far() const { return frame_.working_set; }
  /// The governor's target, raised to the floor as far as the hard limit allows.
  Bytes budget() const {
    return std::max(governor_.target().bytes, std::min(floor(), governor_.hard_limit()));
  }
  /// What the budget leaves beyond the floor.
  Bytes leeway() const { return budget() - std::min(budget(), floor()); }
  /// What could be allocated without evicting, if the pool were freed.
  Bytes spare() const { return std::max(budget(), occupied()) - occupied(); }

  /// Whether `bytes` can be on the device beside what is fixed.
  bool can_fit(Bytes bytes) const {
    return bytes <= governor_.hard_limit() && fixed_ + bytes <= governor_.hard_limit();
  }
  /// Throws `over_budget`, listing `needs` and what is fixed, if they cannot be on the device together.
  /// `lasting` is how many of the needed bytes are about to become fixed themselves.
  void require_fit(const std::string& subject, std::span<const LedgerLine> needs, Bytes lasting) const;
  /// Formats lines for an error: indented, largest first, and each after a line break.
  static std::string list(std::vector<LedgerLine> lines);
  std::vector<LedgerLine> fixed_lines() const;

  /// Records that a launch needs `bytes` of evictable buffers at once, of which `first_this_frame` have not
  /// been used earlier in this frame.
  void note_working_set(Bytes bytes, Bytes first_this_frame);
  /// Says that a buffer of `bytes` that this frame has used is gone, so that later ones can have its room.
  void note_dropped(Bytes bytes) { frame_.touched -= std::min(frame_.touched, bytes); }
  /// Leases that overlap are one working set. Each buffer is fixed until its lease ends.
  void note_lease(Bytes bytes) { frame_.leased = std::max(frame_.leased, leased_ += bytes); }
  void note_lease_end(Bytes bytes) {
    frame_.leased = std::max(frame_.leased, leased_);
    leased_ -= bytes;
  }
  void end_frame();

  Governor& governor() { return governor_; }
  MemoryCounters& counters() { return counters_; }
  /// The statistics of the device's memory. Those of the host and the disk are left at zero.
  MemoryStats snapshot() const;

 private:
  struct FrameNeeds {
    Bytes working_set = 0;  // the largest of one launch
    Bytes leased = 0;       // the most at one time
    Bytes touched = 0;      // the evictable buffers that have been used, and still exist
    Bytes most_touched = 0;
  };

  Bytes& balance(Account account) { return balances_[static_cast<std::size_t>(account)]; }

  Governor governor_;
  std::array<Bytes, static_cast<std::size_t>(Account::other_card) + 1> balances_{};
  Bytes peak_ = 0;
  MemoryCounters counters_;
  FixedLines fixed_lines_;
  Bytes fixed_ = 0;
  Bytes leased_ = 0;
  FrameNeeds frame_;
  FrameNeeds last_frame_;
};

}  // namespace tandem::detail
