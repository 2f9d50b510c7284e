#include "views/staging.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace tandem::engine {
namespace {

constexpr std::size_t staging_group = 64;
/// The least GL_MAX_VERTEX_ATTRIB_STRIDE that a driver may have.
constexpr std::uint32_t longest_stride = 2048;

}  // namespace

StagedArray stage(const ViewContext& context, const Array& array, StageAs form, const std::string& role,
                  std::size_t needed) {
  if (array.size() == 0) return {};
  const std::string name = role + " for drawing";

  const ElementLayout layout = layout_of(array);
  const bool as_floats = form == StageAs::floats || layout.format == ScalarFormat::f32;
  const bool readable = as_floats ? layout.format == ScalarFormat::f32
                                  : form == StageAs::colors || layout.stride == array.element().bytes;
  if (array.is_shared() && readable && layout.stride % 4 == 0 && layout.offset % 4 == 0 &&
      layout.stride <= longest_stride) {
    return {array.parts().front().data, layout, array.size()};
  }

  const std::uint32_t words = form == StageAs::colors && !as_floats ? 1 : layout.components;
  const UntypedSharedBuffer copy =
      context.memory.shared_buffer<float>(context.bridge, name, array.size() * words).untyped();
  for (const Array::Part& part : array.parts()) {
    if (part.first >= needed) break;
    const std::size_t length = std::min(part.size, needed - part.first);
    const Range range = Range(length).padded_to_groups_of(staging_group);
    // A copy that one launch replaces whole need not be brought to the kernel's side first.
    const Arg out = length == array.size() ? overwrite(copy) : Arg(copy);
    if (as_floats) {
      context.toolkit.kernel("arrays.cl", "gather_floats")
          .run(range, part.data, layout, length, part.first, out);
    } else {
      context.toolkit.kernel("arrays.cl", "gather_words")
          .run(range, part.data, layout, length, part.first, words, out);
    }
  }
  return {copy, {4 * words, 0, as_floats ? ScalarFormat::f32 : ScalarFormat::u32, words}, array.size()};
}

glm::dvec4 fetch_element(const ViewContext& context, const Array& array, std::size_t index) {
  const auto part =
      std::ranges::find_if(array.parts(), [&](const Array::Part& p) { return index < p.first + p.size; });
  const ElementLayout layout = layout_of(array);
  const Buffer<std::uint64_t> fetched = context.device.buffer<std::uint64_t>("picked element", 4);
  context.toolkit.kernel("pick.cl", "fetch_element")
      .run(1, part->data, layout, index - part->first, overwrite(fetched));
  const std::vector<std::uint64_t> bits = fetched.read();
  glm::dvec4 element;
  for (int c = 0; c < 4; ++c) {
    element[c] = is_wide(layout.format) ? std::bit_cast<double>(bits[c])
                                        : std::bit_cast<float>(static_cast<std::uint32_t>(bits[c]));
  }
  return element;
}

double fetch_value(const ViewContext& context, const Array& array, std::size_t index) {
  const glm::dvec4 element = fetch_element(context, array, index);
  if (layout_of(array).components == 1) return element.x;
  return std::hypot(std::hypot(element.x, element.y), std::hypot(element.z, element.w));
}

const ShaderProgram& use_painted_shader(const ViewContext& context, std::string_view file, const Paint& paint,
                                        const StagedArray& staged, ValueRange range,
                                        Toolkit::Switches switches) {
  enum Mode { uniform, colors, scalars, lengths };
  const auto* color = std::get_if<Color>(&paint.content());
  const auto* mapped = std::get_if<ColorBy>(&paint.content());
  const Mode mapped_mode = staged.layout.components == 1 ? scalars : lengths;
  switches.emplace_back("PAINT_MODE", mapped != nullptr ? mapped_mode : color != nullptr ? uniform : colors);
  const ShaderProgram& shader = context.toolkit.shader(file, switches);
  shader.use();
  if (color != nullptr) shader.set("paint_color", *color);
  if (mapped != nullptr) {
    shader.set("paint_range", glm::vec2(range.min, range.max));
    shader.set("paint_row",
               (static_cast<float>(mapped->map) + 0.5f) / static_cast<float>(colormap_names().size()));
    glBindTextureUnit(0, context.toolkit.colormap_texture());
  }
  return shader;
}

gl::Texture bind_texels(GlScope& gl, const Arg& buffer, gl::Enum format, unsigned unit) {
  gl::Texture texture = gl::create_texture(GL_TEXTURE_BUFFER);
  glTextureBuffer(texture.get(), format, gl.read(buffer));
  glBindTextureUnit(unit, texture.get());
  return texture;
}

}  // namespace tandem::engine
