#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "scene/color_groups.hpp"

namespace tandem::engine {

class Team;

/// The surveys of values that a Team's members have in common, so that a value has one colour whoever draws
/// it. Views belong together if they are in one group, or have the same key in the same viewport.
class TeamSurveys {
 public:
  /// Says which view adds its items next.
  void begin_view(std::string key);
  /// Adds the view's values. `mapped` and all that `survey` refers to must last until `clear`.
  void offer(const ColorBy& mapped, std::function<ValueSurvey()> survey);
  /// Runs each survey, and unites the results with those of the other members.
  void agree(Team& team);
  /// The result for a mapping that has been offered.
  std::optional<ValueSurvey> find(const ColorBy& mapped) const;
  void clear();

 private:
  struct Offer {
    std::string key;
    std::function<ValueSurvey()> survey;
  };

  std::string view_key_;
  std::map<const ColorBy*, Offer> offers_;
  std::map<std::string, ValueSurvey> agreed_;
};

}  // namespace tandem::engine
