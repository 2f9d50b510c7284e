#include "views/common/parts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/elements.hpp"
#include "util/internals.hpp"
#include "views/common/extent_watch.hpp"

namespace tandem::engine {
namespace {

bool has_translucent_element(const ViewContext& context, const Array& colors, const Count& count) {
  const ElementLayout layout = layout_of(colors);
  if (layout.format == FORMAT_F32 && layout.components < 4) return false;
  const std::optional<ValueRange> opacities =
      context.memory.get<ExtentWatch>("opacities")
          .update(context, colors, count, ExtremesSearch::Of::opacities);
  return opacities && opacities->min < 255.0;
}

/// Whether the alpha of any colour that the program chose passes `test`.
template <class Test>
bool has_alpha(const ColorBy& mapped, Test test) {
  const auto passes = [&](const std::optional<Color>& color) { return color && test(color->alpha); };
  if (passes(mapped.map.nan())) return true;
  return mapped.categories.empty() ? passes(mapped.map.under()) || passes(mapped.map.over())
                                   : std::ranges::any_of(mapped.categories, passes, &Category::color);
}

}  // namespace

bool has_translucent_color(const ColorBy& mapped) {
  return mapped.opacity < 1.0f || has_alpha(mapped, [](float alpha) { return alpha > 0.0f && alpha < 1.0f; });
}

bool has_clear_color(const ColorBy& mapped) {
  return has_alpha(mapped, [](float alpha) { return alpha <= 0.0f; });
}

bool is_all_translucent(const Paint& paint) {
  if (const ColorBy* mapped = mapping_of(paint)) return mapped->opacity < 1.0f;
  const auto* color = std::get_if<Color>(&Internals::content(paint));
  return color != nullptr && color->alpha < 1.0f;
}

std::vector<FragmentPart> parts_of(const ViewContext& context, const Paint& paint, const Count& count) {
  if (is_all_translucent(paint)) return {FragmentPart::all_translucent};
  if (const ColorBy* mapped = mapping_of(paint)) {
    if (has_translucent_color(*mapped)) return {FragmentPart::opaque, FragmentPart::translucent};
    if (has_clear_color(*mapped)) return {FragmentPart::opaque};
  }
  const auto* colors = std::get_if<Array>(&Internals::content(paint));
  if (colors != nullptr && has_translucent_element(context, *colors, count))
    return {FragmentPart::opaque, FragmentPart::translucent};
  return {FragmentPart::all_opaque};
}

std::string describe(const Paint& paint) {
  if (const ColorBy* mapped = mapping_of(paint)) {
    const ValueRange range = mapped->range.value_or(ValueRange{});
    const Colormap& map = mapped->map;
    std::string text = fmt::format("{:08x} {:08x} {} {} {} {} {} {} {} {}", sample(map, 0.1f).packed(),
                                   sample(map, 0.7f).packed(), range.min, range.max, mapped->label,
                                   mapped->opacity, is_diverging(map), static_cast<int>(mapped->scale.kind),
                                   mapped->scale.threshold, mapped->group);
    const auto add = [&](const std::optional<Color>& color) {
      text += color ? fmt::format(" {:08x}", color->packed()) : " none";
    };
    for (const std::optional<Color>& color : {map.under(), map.over(), map.nan()}) add(color);
    for (const Category& category : mapped->categories) {
      text += fmt::format(" {}", category.value);
      add(category.color);
    }
    return text;
  }
  const auto* color = std::get_if<Color>(&Internals::content(paint));
  return color != nullptr ? fmt::format("{:08x}", color->packed()) : std::string();
}

}  // namespace tandem::engine
