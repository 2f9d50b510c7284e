#include "budget/ledger.hpp"

#include <fmt/format.h>

#include <utility>

#include <tandem/core/error.hpp>

namespace tandem::detail {

Ledger::Token Ledger::charge(Account account, Bytes bytes) {
  Token token;
  token.ledger_ = {this, {account, 0}};
  resize(token, bytes);
  return token;
}

void Ledger::resize(Token& token, Bytes bytes) {
  Token::GiveBack& charge = token.ledger_.get_deleter();
  balance(charge.account) += bytes - std::exchange(charge.bytes, bytes);
  peak_ = std::max(peak_, used());
}

void Ledger::transfer(Token& token, Account account) {
  Token::GiveBack& charge = token.ledger_.get_deleter();
  balance(std::exchange(charge.account, account)) -= charge.bytes;
  balance(account) += charge.bytes;
}

Ledger::FixedToken Ledger::list_fixed(BufferId id, LedgerLine line) {
  const auto listed = fixed_lines_.emplace(id, std::move(line));
  fixed_ += listed->second.bytes;
  FixedToken token;
  token.ledger_ = {this, {listed}};
  return token;
}

void Ledger::FixedToken::Remove::operator()(Ledger* ledger) const {
  ledger->fixed_ -= line->second.bytes;
  ledger->fixed_lines_.erase(line);
}

void Ledger::note_working_set(Bytes bytes, Bytes first_this_frame) {
  frame_.working_set = std::max(frame_.working_set, bytes);
  frame_.touched += first_this_frame;
  frame_.most_touched = std::max(frame_.most_touched, frame_.touched);
}

void Ledger::end_frame() {
  last_frame_ = std::exchange(frame_, {});
  governor_.end_frame();
}

void Ledger::require_fit(const std::string& subject, std::span<const LedgerLine> needs, Bytes lasting) const {
  Bytes bytes = 0;
  for (const LedgerLine& line : needs) bytes += line.bytes;
  if (can_fit(bytes)) return;

  const bool is_whole_device = governor_.hard_limit() == governor_.capacity();
  std::string message =
      fmt::format("'{}' needs {} on the device at once, which does not fit {} {}:{}", subject,
                  format_bytes(bytes), is_whole_device ? "the device's" : "the budget of",
                  format_bytes(governor_.hard_limit()), list({needs.begin(), needs.end()}));
  if (fixed_ != 0)
    message +=
        fmt::format("\nbeside {} that cannot be evicted:{}", format_bytes(fixed_), list(fixed_lines()));
  // Memory that becomes fixed must also leave room for the launches that recur each frame.
  const Bytes least = std::max(fixed_ + bytes, floor() + lasting);
  message += is_whole_device ? "\nUse"
                             : fmt::format(
                                   "\nThe run needs {}M up to here, and what it allocates later comes on "
                                   "top. Raise the budget, or use",
                                   (least - 1) / mib + 1);
  throw Error(ErrorCode::over_budget, subject, message + " smaller buffers, chunks or a smaller picture.");
}

std::string Ledger::list(std::vector<LedgerLine> lines) {
  constexpr std::size_t most_shown = 24;
  std::ranges::stable_sort(lines, std::greater(), &LedgerLine::bytes);
  std::erase_if(lines, [](const LedgerLine& line) { return line.bytes == 0; });
  std::string text;
  for (const LedgerLine& line : std::span(lines).first(std::min(lines.size(), most_shown))) {
    text += fmt::format("\n  {:>9}  '{}'", format_bytes(line.bytes), line.name);
    if (!line.note.empty()) text += fmt::format(" ({})", line.note);
  }
  if (lines.size() > most_shown) text += fmt::format("\n  and {} smaller ones", lines.size() - most_shown);
  return text;
}

std::vector<LedgerLine> Ledger::fixed_lines() const {
  std::vector<LedgerLine> lines;
  lines.reserve(fixed_lines_.size());
  for (const auto& [id, line] : fixed_lines_) lines.push_back(line);
  return lines;
}

MemoryStats Ledger::snapshot() const {
  const Governor::Target target = governor_.target();
  return {.budget = budget(),
          .budget_cause = budget() > target.bytes ? BudgetCause::floor : target.cause,
          .floor = floor(),
          .capacity = governor_.capacity(),
          .needed = fixed_ + std::max(frame_.most_touched, last_frame_.most_touched),
          .peak = peak_,
          .render = charged(Account::render),
          .shared = charged(Account::shared),
          .compute = charged(Account::compute) + charged(Account::packed),
          .pool = charged(Account::pool),
          .packed = charged(Account::packed),
          .other_card = charged(Account::other_card),
          .uploaded = counters_.uploaded,
          .downloaded = counters_.downloaded,
          .evictions = counters_.evictions,
          .restores = counters_.restores,
          .prefetches = counters_.prefetches,
          .spills = counters_.spills,
          .allocations = counters_.allocations,
          .allocation_failures = counters_.allocation_failures,
          .launches = counters_.launches};
}

}  // namespace tandem::detail
