#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tandem/engine/paint.hpp>

#include "scene/color_bar.hpp"

namespace tandem::engine {

/// What a colour bar needs to know of a view's values.
struct ValueSurvey {
  /// What an automatic range must cover: finite values, and on a log scale positive ones.
  std::optional<ValueRange> span;
  /// The least and the greatest value of all.
  std::optional<ValueRange> extent;
};

/// The survey of the values of both.
ValueSurvey united(const ValueSurvey& a, const ValueSurvey& b);

/// Surveys a view's values. It may wait for the device only if it is asked for the span.
using Surveyor = std::function<ValueSurvey(bool needs_span)>;

/// The views of one frame that share a range and a bar, in whichever viewports they are.
class ColorGroups {
 public:
  struct Group {
    /// What the members agree on, with the range and the label that any of them gave. It has no values.
    ColorBy mapping;
    std::vector<Surveyor> members;
    /// Of all members together, once one of them has asked.
    std::optional<ValueSurvey> survey;
    /// The bar of the last member that has a label. It is the only one that is shown.
    const ColorBar* shown_bar = nullptr;
  };

  /// Adds a view to `mapped.group`. Throws `invalid_argument` if it disagrees with the other members.
  void join(const ColorBy& mapped, Surveyor surveyor, const ColorBar& bar);
  Group& at(const std::string& name) { return groups_.at(name); }
  /// Has the values surveyed again, since more of them may have been loaded.
  void forget_surveys();
  void clear() { groups_.clear(); }

 private:
  std::map<std::string, Group> groups_;
};

}  // namespace tandem::engine
