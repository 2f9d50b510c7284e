#include <tandem/compute/detail/replay.hpp>

#include <algorithm>
#include <map>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

#include "planner/device_model.hpp"

namespace tandem {
namespace {

using detail::Slot;

// Applies each statement of a trace to a DeviceModel as it is read.
class TracePlayer {
 public:
  explicit TracePlayer(Policy policy) : model_(policy) {}

  const ReplayTotals& totals() const { return model_.totals(); }
  bool has_budget() const { return has_budget_; }

  void play(const std::vector<std::string_view>& words) {
    const std::string statement = to_lower(words[0]);
    if (statement == "budget" && words.size() == 2) {
      model_.set_room(parse_bytes(words[1]));
      has_budget_ = true;
    } else if (statement == "buffer" && words.size() == 3) {
      declare(words[1], parse_bytes(words[2]));
    } else if (statement == "write" && words.size() == 2) {
      require_budget();
      model_.write(find(words[1]));
    } else if (statement == "discard" && words.size() == 2) {
      model_.discard(find(words[1]));
    } else if (statement == "drop" && words.size() == 2) {
      drop(words[1]);
    } else if (statement == "use" && words.size() > 1) {
      use(std::span(words).subspan(1));
    } else if (statement == "frame" && words.size() == 1) {
      model_.end_frame();
    } else {
      reject(
          "expected 'budget BYTES', 'buffer NAME BYTES', 'write NAME', 'discard NAME', 'drop NAME', 'frame' "
          "or "
          "'use MODE:NAME ...'");
    }
  }

 private:
  [[noreturn]] static void reject(const std::string& why) { throw Error(ErrorCode::file_format, {}, why); }

  void require_budget() const {
    if (!has_budget_) reject("a 'budget' line must come before the first use");
  }

  void declare(std::string_view name, Bytes bytes) {
    if (slots_.contains(name)) reject(fmt::format("the buffer '{}' is declared twice", name));
    slots_.emplace(name, model_.add(bytes));
  }

  Slot find(std::string_view name) const {
    const auto found = slots_.find(name);
    if (found == slots_.end()) reject(fmt::format("no 'buffer' line declares '{}'", name));
    return found->second;
  }

  void drop(std::string_view name) {
    model_.drop(find(name));
    slots_.erase(slots_.find(name));
  }

  void use(std::span<const std::string_view> words) {
    require_budget();
    std::vector<detail::DeviceModel::Use> uses;
    std::map<Slot, std::size_t> places;
    for (const std::string_view word : words) {
      const auto colon = word.find(':');
      const std::string mode = to_lower(word.substr(0, colon));
      if (colon == std::string_view::npos || (mode != "r" && mode != "rw" && mode != "w")) {
        reject(fmt::format("'{}' is not r:NAME, rw:NAME or w:NAME", word));
      }
      const Slot slot = find(word.substr(colon + 1));
      const auto [place, is_new] = places.emplace(slot, uses.size());
      const Access access = mode == "r" ? Access::read : mode == "w" ? Access::overwrite : Access::read_write;
      if (is_new) uses.push_back({slot, access});
      if (uses[place->second].access != access) uses[place->second].access = Access::read_write;
    }
    model_.launch(uses);
  }

  detail::DeviceModel model_;
  std::map<std::string, Slot, std::less<>> slots_;
  bool has_budget_ = false;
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
