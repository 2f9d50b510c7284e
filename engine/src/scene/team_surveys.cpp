#include "scene/team_surveys.hpp"

#include <tandem/engine/detail/team.hpp>

namespace tandem::engine {

void TeamSurveys::begin_view(std::string key) { view_key_ = std::move(key); }

void TeamSurveys::offer(const ColorBy& mapped, std::function<ValueSurvey()> survey) {
  // One view may offer several mappings, so each offer gets a longer key.
  view_key_ += '\0';
  offers_[&mapped] = {mapped.group.empty() ? view_key_ : mapped.group, std::move(survey)};
}

void TeamSurveys::agree(Team& team) {
  std::map<std::string, ValueSurvey> own;
  for (const auto& [mapped, offer] : offers_) own[offer.key] = united(own[offer.key], offer.survey());
  agreed_.clear();
  for (const auto& surveys : team.gather("the ranges of colours", own)) {
    for (const auto& [key, survey] : surveys) agreed_[key] = united(agreed_[key], survey);
  }
}

std::optional<ValueSurvey> TeamSurveys::find(const ColorBy& mapped) const {
  const auto offer = offers_.find(&mapped);
  const auto found = offer != offers_.end() ? agreed_.find(offer->second.key) : agreed_.end();
  return found != agreed_.end() ? std::optional(found->second) : std::nullopt;
}

void TeamSurveys::clear() {
  offers_.clear();
  agreed_.clear();
}

}  // namespace tandem::engine
