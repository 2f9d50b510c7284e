#include "memory/ledger.hpp"

#include <fmt/format.h>

#include <utility>

#include <tandem/core/error.hpp>

namespace tandem::detail {

void Ledger::set_fixed(BufferId id, LedgerLine line) {
  clear_fixed(id);
  fixed_ += line.bytes;
  fixed_lines_.emplace(id, std::move(line));
}

void Ledger::clear_fixed(BufferId id) {
  if (const auto line = fixed_lines_.extract(id)) fixed_ -= line.mapped().bytes;
}

void Ledger::note_working_set(Bytes bytes, Bytes first_this_frame) {
  frame_.working_set = std::max(frame_.working_set, bytes);
  frame_.touched += first_this_frame;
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
  // What will stay must also leave room for the launches that come again each frame.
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
  MemoryStats stats = counts_;
  const Governor::Target target = governor_.target();
  stats.budget = budget();
  stats.budget_cause = stats.budget > target.bytes ? BudgetCause::floor : target.cause;
  stats.floor = floor();
  stats.capacity = governor_.capacity();
  stats.needed = fixed_ + std::max(frame_.touched, last_frame_.touched);
  return stats;
}

}  // namespace tandem::detail
