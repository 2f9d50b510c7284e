#include "scene/color_groups.hpp"

#include <tandem/core/detail/make_error.hpp>

#include "gpu/extremes.hpp"

namespace tandem::engine {

ValueSurvey united(const ValueSurvey& a, const ValueSurvey& b) {
  return {united(a.span, b.span), united(a.extent, b.extent)};
}

void ColorGroups::join(const ColorBy& mapped, Surveyor surveyor, const ColorBar& bar) {
  Group& group = groups_[mapped.group];
  ColorBy& shared = group.mapping;
  if (group.members.empty()) shared = mapped;
  shared.values = {};
  if (!shared.range) shared.range = mapped.range;
  if (shared.label.empty()) shared.label = mapped.label;

  const auto require = [&](bool agrees, std::string_view field) {
    if (agrees) return;
    throw make_error(
        ErrorCode::invalid_argument, mapped.group,
        "the views of the group '{}' differ in `{}`, so no one bar could show them. Give them all "
        "the same.",
        mapped.group, field);
  };
  require(mapped.categories == shared.categories, "categories");
  require(!mapped.categories.empty() || mapped.map == shared.map, "map");
  require(mapped.scale == shared.scale, "scale");
  require(!mapped.range || mapped.range == shared.range, "range");
  require(mapped.label.empty() || mapped.label == shared.label, "label");
  group.members.push_back(std::move(surveyor));
  if (!mapped.label.empty()) group.shown_bar = &bar;
}

void ColorGroups::forget_surveys() {
  for (auto& [name, group] : groups_) group.survey.reset();
}

}  // namespace tandem::engine
