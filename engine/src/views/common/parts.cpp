#include "views/common/parts.hpp"

#include <fmt/format.h>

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

}  // namespace

bool is_all_translucent(const Paint& paint) {
  if (const ColorBy* mapped = mapping_of(paint)) return mapped->opacity < 1.0f;
  const auto* color = std::get_if<Color>(&Internals::content(paint));
  return color != nullptr && color->alpha < 1.0f;
}

std::vector<Part> parts_of(const ViewContext& context, const Paint& paint, const Count& count) {
  if (is_all_translucent(paint)) return {Part::all_translucent};
  const auto* colors = std::get_if<Array>(&Internals::content(paint));
  if (colors != nullptr && has_translucent_element(context, *colors, count))
    return {Part::opaque, Part::translucent};
  return {Part::all_opaque};
}

std::string describe(const Paint& paint) {
  if (const ColorBy* mapped = mapping_of(paint)) {
    const ValueRange range = mapped->range.value_or(ValueRange{});
    return fmt::format("{:08x} {:08x} {} {} {}", sample(mapped->map, 0.1f).packed(),
                       sample(mapped->map, 0.7f).packed(), range.min, range.max, mapped->label);
  }
  const auto* color = std::get_if<Color>(&Internals::content(paint));
  return color != nullptr ? fmt::format("{:08x}", color->packed()) : std::string();
}

}  // namespace tandem::engine
