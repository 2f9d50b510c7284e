#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include <tandem/core/bytes.hpp>
#include <tandem/core/log.hpp>

namespace tandem::engine {

/// A logarithmic slider for a budget, which takes typed text after a Ctrl+click, and an "auto" checkbox.
class BudgetRow {
 public:
  struct State {
    Bytes current = 0;
    /// Marked under the slider, unless it is 0.
    Bytes floor = 0;
    Bytes capacity = 0;
    bool is_automatic = false;
  };

  /// Both texts must outlive it.
  BudgetRow(const char* label, std::string_view help) : label_(label), help_(help) {}

  /// Returns the new budget if the user has changed it. Text that is no budget gets a warning in `log`.
  std::optional<Budget> draw(const State& state, const Logger& log);

 private:
  std::optional<Budget> draw_slider(const State& state) const;
  std::optional<Budget> draw_text(const Logger& log);

  const char* label_;
  std::string_view help_;
  /// While the user is typing, what the text was at first.
  std::optional<std::string> first_text_;
  std::array<char, 32> text_{};
};

}  // namespace tandem::engine
