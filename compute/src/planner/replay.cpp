#include <tandem/compute/detail/replay.hpp>

#include <algorithm>
#include <map>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

#include "planner/planner.hpp"

namespace tandem {
namespace {

using detail::Slot;

// Models a device by counting bytes. Each statement of the trace is applied as it is read.
class TracePlayer {
 public:
  explicit TracePlayer(Policy policy) : planner_(policy) {}

  const ReplayTotals& totals() const { return totals_; }
  bool has_budget() const { return budget_.has_value(); }

  void play(const std::vector<std::string_view>& words) {
    const std::string statement = to_lower(words[0]);
    if (statement == "budget" && words.size() == 2) {
      budget_ = parse_bytes(words[1]);
      make_room(0);
    } else if (statement == "buffer" && words.size() == 3) {
      declare(words[1], parse_bytes(words[2]));
    } else if (statement == "drop" && words.size() == 2) {
      drop(words[1]);
    } else if (statement == "use" && words.size() > 1) {
      use(std::span(words).subspan(1));
    } else if (statement != "frame" || words.size() != 1) {
      reject("expected 'budget BYTES', 'buffer NAME BYTES', 'drop NAME', 'frame' or 'use MODE:NAME ...'");
    }
  }

 private:
  struct Modelled {
    Bytes bytes = 0;
    bool resident = false;
    bool dirty = false;
  };

  [[noreturn]] static void reject(const std::string& why) { throw Error(ErrorCode::file_format, {}, why); }

  void declare(std::string_view name, Bytes bytes) {
    if (slots_.contains(name)) reject(fmt::format("the buffer '{}' is declared twice", name));
    const Slot slot = slots_.emplace(name, planner_.add()).first->second;
    if (slot >= buffers_.size()) buffers_.resize(slot + 1);
    buffers_[slot] = {.bytes = bytes};
  }

  Slot find(std::string_view name) const {
    const auto found = slots_.find(name);
    if (found == slots_.end()) reject(fmt::format("no 'buffer' line declares '{}'", name));
    return found->second;
  }

  void drop(std::string_view name) {
    const Slot slot = find(name);
    if (buffers_[slot].resident) used_ -= buffers_[slot].bytes;
    planner_.remove(slot);
    slots_.erase(slots_.find(name));
  }

  void use(std::span<const std::string_view> words) {
    if (!budget_) reject("a 'budget' line must come before the first use");
    std::vector<detail::SlotUse> uses;
    std::map<Slot, std::size_t> places;
    std::vector<Slot> written;
    for (const std::string_view word : words) {
      const auto colon = word.find(':');
      const std::string mode = to_lower(word.substr(0, colon));
      if (colon == std::string_view::npos || (mode != "r" && mode != "rw" && mode != "w")) {
        reject(fmt::format("'{}' is not r:NAME, rw:NAME or w:NAME", word));
      }
      const Slot slot = find(word.substr(colon + 1));
      const auto [place, is_new] = places.emplace(slot, uses.size());
      if (is_new) uses.push_back({slot, true});
      if (mode != "w") uses[place->second].overwrites = false;
      if (mode != "r") written.push_back(slot);
    }
    planner_.record_launch(uses);
    for (const detail::SlotUse& one : uses) planner_.set_held(one.slot, true);
    for (const detail::SlotUse& one : uses) restore(one);
    for (const detail::SlotUse& one : uses) planner_.set_held(one.slot, false);
    for (const Slot slot : written) buffers_[slot].dirty = true;
  }

  void restore(detail::SlotUse use) {
    Modelled& buffer = buffers_[use.slot];
    if (buffer.resident) return;
    make_room(buffer.bytes);
    used_ += buffer.bytes;
    buffer.resident = true;
    planner_.set_resident(use.slot, true);
    if (!use.overwrites) totals_.uploaded += buffer.bytes;
  }

  void make_room(Bytes bytes) {
    while (used_ + bytes > *budget_) {
      const std::optional<Slot> slot = planner_.victim();
      if (!slot) {
        throw make_error(ErrorCode::over_budget, "", "these buffers together need more than the budget of {}",
                         format_bytes(*budget_));
      }
      Modelled& victim = buffers_[*slot];
      if (victim.dirty) totals_.downloaded += victim.bytes;
      ++totals_.evictions;
      used_ -= victim.bytes;
      victim = {.bytes = victim.bytes};
      planner_.set_resident(*slot, false);
    }
  }

  detail::Planner planner_;
  std::map<std::string, Slot, std::less<>> slots_;
  std::vector<Modelled> buffers_;
  std::optional<Bytes> budget_;
  Bytes used_ = 0;
  ReplayTotals totals_;
};

}  // namespace

ReplayTotals replay(std::string_view trace, const std::string& name, Policy policy) {
  TracePlayer player(policy);
  for (std::size_t line = 1; !trace.empty(); ++line) {
    std::vector<std::string_view> words = split_words(take_line(trace));
    words.erase(std::ranges::find_if(words, [](std::string_view word) { return word.starts_with('#'); }),
                words.end());
    try {
      if (!words.empty()) player.play(words);
    } catch (const Error& error) {
      throw make_error(error.code() == ErrorCode::over_budget ? error.code() : ErrorCode::file_format, name,
                       "{}:{}: {}", name, line, excerpt(error.what()));
    }
  }
  if (!player.has_budget()) {
    throw make_error(ErrorCode::file_format, name,
                     "'{}' has no 'budget' line, so it is no trace. Record one with --trace FILE.trace.",
                     name);
  }
  return player.totals();
}

}  // namespace tandem
