#include "views/common/paint_shader.hpp"

#include <glad/gl.h>

#include <glm/matrix.hpp>

#include "gpu/value_colors.hpp"
#include "util/internals.hpp"

namespace tandem::engine {

ShaderProgram& use_painted_shader(const ViewContext& context, const ShaderChoice& file, const Paint& paint,
                                  const StagedArray& staged, ValueRange range, Toolkit::Switches switches) {
  enum Mode { uniform, colors, values };
  const auto* color = std::get_if<Color>(&Internals::content(paint));
  const ColorBy* mapped = mapping_of(paint);
  switches.reserve(switches.size() + 4);
  switches.emplace_back("PAINT_MODE", mapped != nullptr ? values : color != nullptr ? uniform : colors);
  switches.emplace_back("PAINT_COMPONENTS", mapped != nullptr ? staged.layout.components : 0);
  const bool has_categories = mapped != nullptr && !mapped->categories.empty();
  const bool has_outer_colors =
      has_categories ||
      (mapped != nullptr && (mapped->map.under() || mapped->map.over() || mapped->map.nan()));
  switches.emplace_back("PAINT_CATEGORIES", has_categories);
  switches.emplace_back("PAINT_OUTER_COLORS", has_outer_colors);
  ShaderProgram& shader = shader_for(context.toolkit, file, switches);
  shader.use();
  if (color != nullptr) shader.set("paint_color", *color);
  if (mapped != nullptr) {
    shader.set("paint_opacity", mapped->opacity);
    shader.set("paint_rescale", as_uniform(staged.rescale.axis[0]));
    glBindTextureUnit(0, context.toolkit.colormaps().texture(*mapped));
  }
  if (has_outer_colors) {
    const OuterColors outer = outer_colors(*mapped, range);
    shader.set("color_before", outer.before);
    shader.set("color_after", outer.after);
    shader.set("nan_color", outer.nan);
  }
  return shader;
}

void place_from(const ViewContext& context, const ShaderProgram& shader, glm::dvec3 origin) {
  glm::mat4 axes(0.0f);
  for (int axis = 0; axis < 3; ++axis)
    axes[axis] = as_uniform(make_rescale(context.scene.origin[axis] - origin[axis], context.scene.unit));
  shader.set("placement", glm::transpose(axes));
}

}  // namespace tandem::engine
