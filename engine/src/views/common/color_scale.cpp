#include "views/common/color_scale.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/toolkit.hpp"
#include "scene/team_surveys.hpp"
#include "util/categories.hpp"
#include "util/internals.hpp"
#include "views/common/extent_watch.hpp"

namespace tandem::engine {
namespace {

/// Returns `range`, or a range around it if its ends are equal.
ValueRange widened_if_empty(ValueRange range, Scale scale) {
  if (scale.kind == Scale::Kind::log)
    return std::isnormal(range.max - range.min) ? range
                                                : ValueRange{range.min / 3, std::max(range.min, 1e-300) * 3};
  if (std::isnormal(range.max - range.min) || !std::isfinite(range.max - range.min)) return range;
  const double margin = std::max(std::abs(range.min), 1.0) / 2.0;
  return {range.min - margin, range.max + margin};
}

ValueRange automatic_range(const ColorBy& mapped, const std::optional<ValueRange>& span) {
  const bool is_log = mapped.scale.kind == Scale::Kind::log;
  if (!span) return is_log ? ValueRange{1, 10} : ValueRange{};
  // Nothing but zeros is an empty picture, and takes the colour that zero has in any other.
  if (span->min == 0 && span->max == 0 && !is_log && !is_diverging(mapped.map)) return {0, 1};
  // The width of a range must be finite too.
  constexpr double largest = 4e307;
  const double low = std::clamp(span->min, -largest, largest);
  const double high = std::clamp(span->max, -largest, largest);
  const double reach = std::max(-low, high);
  return is_diverging(mapped.map) && !is_log ? ValueRange{-reach, reach} : ValueRange{low, high};
}

ColorBar bar_of_categories(const ColorBy& mapped) {
  ColorBar bar{.label = mapped.label, .range = category_range(mapped.categories)};
  for (std::size_t i = 0; i < mapped.categories.size(); ++i) {
    const Color color = category_color(mapped.categories, i);
    if (color.alpha <= 0.0f) continue;
    bar.categories.push_back(mapped.categories[i].name);
    bar.colors.push_back(color);
  }
  if (bar.categories.empty()) bar.label.clear();
  return bar;
}

/// The mapping of the view's group, or without one its own.
const ColorBy* shared_mapping(const ViewContext& context, const ColorBy& mapped) {
  return mapped.group.empty() ? &mapped : &context.color_groups.at(mapped.group).mapping;
}

ValueSurvey survey_for(const ColorBy& mapped, const Surveyor& surveyor) {
  return !mapped.range || !mapped.label.empty() ? surveyor(!mapped.range) : ValueSurvey();
}

ColorBar bar_of_values(const ColorBy& mapped, const ValueSurvey& survey) {
  ColorBar bar{.label = mapped.label, .map = mapped.map, .scale = mapped.scale, .extent = survey.extent};
  bar.range =
      widened_if_empty(mapped.range ? *mapped.range : automatic_range(mapped, survey.span), mapped.scale);
  bar.under = mapped.map.under();
  bar.over = mapped.map.over();
  return bar;
}

}  // namespace

ValueSurvey survey_values(const ViewContext& context, const Array& values, const Count& count, Scale scale,
                          bool needs_span) {
  constexpr ExtremesSearch::Of subject = ExtremesSearch::Of::values;
  if (!needs_span)
    return {.extent = context.memory.get<ExtentWatch>().update(context, values, count, subject)};
  const Extremes found = context.toolkit.extremes(values, count, subject);
  const bool is_log = scale.kind == Scale::Kind::log;
  if (!found.finite || (is_log && found.finite->max.x <= 0)) return {.extent = found.x};
  return {ValueRange{is_log ? found.finite->min.y : found.finite->min.x, found.finite->max.x}, found.x};
}

void add_color_scale(const ViewContext& context, Items& items, const ColorBy& mapped, Surveyor surveyor,
                     const ColorBar& bar) {
  if (context.team_surveys != nullptr && mapped.categories.empty()) {
    context.team_surveys->offer(mapped, [&context, &mapped, surveyor] {
      return survey_for(*shared_mapping(context, mapped), surveyor);
    });
  }
  if (!mapped.group.empty()) context.color_groups.join(mapped, std::move(surveyor), bar);
  if (mapped.label.empty()) return;
  const auto add = [&context, &mapped, &bar](Canvas& canvas) {
    if (!mapped.group.empty() && context.color_groups.at(mapped.group).shown_bar != &bar) return;
    // Until the bar has been filled in, what is known of it lets a camera leave room.
    canvas.color_bar(!bar.label.empty()          ? bar
                     : mapped.categories.empty() ? bar_of_values(mapped, {})
                                                 : bar_of_categories(mapped));
  };
  items.annotations.push_back({.draw = add, .needs_room = true});
}

void add_color_scale(const ViewContext& context, Items& items, const ColorBy& mapped, const Count& count,
                     const ColorBar& bar) {
  const auto surveyor = [&context, &mapped, count](bool needs_span) {
    return survey_values(context, mapped.values, count, mapped.scale, needs_span);
  };
  add_color_scale(context, items, mapped, Surveyor(surveyor), bar);
}

ColorBar color_scale(const ViewContext& context, const ColorBy& mapped, const Surveyor& surveyor) {
  if (!mapped.categories.empty()) return bar_of_categories(mapped);
  if (const auto agreed = context.team_surveys != nullptr ? context.team_surveys->find(mapped) : std::nullopt)
    return bar_of_values(*shared_mapping(context, mapped), *agreed);
  if (mapped.group.empty()) return bar_of_values(mapped, survey_for(mapped, surveyor));
  ColorGroups::Group& group = context.color_groups.at(mapped.group);
  if (!group.survey) {
    ValueSurvey all;
    for (const Surveyor& member : group.members) all = united(all, survey_for(group.mapping, member));
    group.survey = all;
  }
  return bar_of_values(group.mapping, *group.survey);
}

ColorBar color_scale(const ViewContext& context, const ColorBy& mapped, const Count& count) {
  return color_scale(context, mapped, Surveyor([&](bool needs_span) {
                       return survey_values(context, mapped.values, count, mapped.scale, needs_span);
                     }));
}

}  // namespace tandem::engine
