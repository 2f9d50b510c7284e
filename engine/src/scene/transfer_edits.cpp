#include "scene/transfer_edits.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ranges>

namespace tandem::engine {
namespace {

// Whether two keys of TransferEdits differ at most by the rounding of their stops' values and colours. A
// fitted function's last digits depend on the build that fitted it, and stored keys may have colours from
// coarser tables of the built-in maps.
bool is_same_choice(std::string_view a, std::string_view b) {
  std::array<std::vector<double>, 2> values;
  std::array<std::vector<int>, 2> channels;
  std::array<std::string, 2> looks;
  for (std::size_t i = 0; i < 2; ++i) {
    std::string_view rest = i == 0 ? a : b;
    const std::string_view name = rest.substr(std::min(rest.find(" over "), rest.size()));
    for (const auto stop : rest.substr(0, rest.size() - name.size()) | std::views::split(',')) {
      const char* const end = stop.data() + stop.size();
      const char* at = std::from_chars(stop.data(), end, values[i].emplace_back()).ptr;
      // The colour follows as ":#rrggbb".
      for (int pair = 0; pair < 4 && end - at >= 2; ++pair, at += 2)
        std::from_chars(at, at + 2, channels[i].emplace_back(), 16);
      looks[i].append(at, end);
    }
    looks[i] += name;
  }
  return looks[0] == looks[1] &&
         std::ranges::equal(channels[0], channels[1], [](int x, int y) { return std::abs(x - y) <= 15; }) &&
         std::ranges::equal(values[0], values[1], [&](double x, double y) {
           return std::abs(x - y) <= 1e-4 * (values[0].back() - values[0].front());
         });
}

}  // namespace

const TransferFunction& EditedTransfer::resolve(TransferFunction programs, const std::string& choice,
                                                const TransferEdits& edits) {
  if (choice != choice_) {
    auto kept = edits.find(choice);
    if (kept == edits.end())
      kept =
          std::ranges::find_if(edits, [&](const auto& edit) { return is_same_choice(edit.first, choice); });
    key_ = kept != edits.end() ? kept->first : choice;
    edited_ = kept != edits.end() ? std::optional(TransferFunction::parse(kept->second)) : std::nullopt;
  }
  choice_ = choice;
  programs_ = std::move(programs);
  return current();
}

TransferFunction& EditedTransfer::edit() {
  if (!edited_) {
    // An edit is saved as text, which needs two stops and no opacity over 1. The program's function need not.
    edited_ = programs_;
    for (TransferStop& stop : edited_->stops) stop.color.alpha = std::min(stop.color.alpha, 1.0f);
    if (edited_->stops.size() == 1) edited_->stops.push_back(edited_->stops.front());
  }
  return *edited_;
}

void EditedTransfer::save_to(TransferEdits& edits) const {
  if (edited_) {
    edits[key_] = edited_->to_string();
  } else {
    edits.erase(key_);
  }
}

}  // namespace tandem::engine
