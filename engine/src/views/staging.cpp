#include "views/staging.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "internals.hpp"

namespace tandem::engine {
namespace {

constexpr std::size_t staging_group = 64;
/// The least GL_MAX_VERTEX_ATTRIB_STRIDE that a driver may have.
constexpr std::uint32_t longest_stride = 2048;

}  // namespace

StagedArray stage(const ViewContext& context, const StageRequest& request, const std::string& role,
                  std::size_t needed) {
  const auto& [array, form, range] = request;
  if (array.size() == 0) return {};
  Placement rescale;
  if (form == StageAs::positions) rescale = context.scene.placement();
  if (form == StageAs::values) rescale[0] = Rescale(range);

  const ElementLayout layout = layout_of(array);
  const bool as_floats =
      (form != StageAs::colors && form != StageAs::indices) || layout.format == ScalarFormat::f32;
  const bool readable =
      as_floats ? layout.format == ScalarFormat::f32
                : form == StageAs::colors || layout.stride == Internals::storage(array).element.bytes;
  if (Internals::storage(array).is_shared && readable && layout.stride % 4 == 0 && layout.offset % 4 == 0 &&
      layout.stride <= longest_stride) {
    return {Internals::storage(array).parts.front().data, layout, array.size(), rescale};
  }

  const bool rescales = is_wide(layout.format) && (form == StageAs::positions || form == StageAs::values);
  std::uint32_t words = form == StageAs::colors && !as_floats ? 1 : layout.components;
  if (rescales) words = form == StageAs::values ? 1 : std::min(words, 3U);
  const UntypedSharedBuffer copy =
      context.memory.shared_buffer<float>(context.bridge, role + " for drawing", array.size() * words)
          .untyped();
  for (const ArrayPart& part : Internals::storage(array).parts) {
    if (part.first >= needed) break;
    const std::size_t length = std::min(part.size, needed - part.first);
    // A copy that one launch replaces whole need not be brought to the kernel's side first.
    const Arg out = length == array.size() ? overwrite(copy) : Arg(copy);
    const auto gather = [&](std::string_view kernel, const auto&... more) {
      context.toolkit.kernel("arrays.cl", kernel)
          .run(Range(length).padded_to_groups_of(staging_group), part.data, layout, length, part.first, out,
               more...);
    };
    if (rescales && form == StageAs::values) {
      gather("gather_values", rescale[0]);
    } else if (rescales) {
      gather("gather_positions", rescale);
    } else if (as_floats) {
      gather("gather_floats");
    } else {
      gather("gather_words", words);
    }
  }
  if (rescales) std::fill_n(rescale.begin(), words, Rescale());
  return {
      copy, {4 * words, 0, as_floats ? ScalarFormat::f32 : ScalarFormat::u32, words}, array.size(), rescale};
}

glm::dvec4 fetch_element(const ViewContext& context, const Array& array, std::size_t index) {
  const auto part = std::ranges::find_if(Internals::storage(array).parts,
                                         [&](const ArrayPart& p) { return index < p.first + p.size; });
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
                                        const StagedArray& staged, Toolkit::Switches switches) {
  enum Mode { uniform, colors, values };
  const auto* color = std::get_if<Color>(&Internals::content(paint));
  const auto* mapped = std::get_if<ColorBy>(&Internals::content(paint));
  switches.emplace_back("PAINT_MODE", mapped != nullptr ? values : color != nullptr ? uniform : colors);
  switches.emplace_back("PAINT_COMPONENTS", mapped != nullptr ? staged.layout.components : 0);
  const ShaderProgram& shader = context.toolkit.shader(file, switches);
  shader.use();
  if (color != nullptr) shader.set("paint_color", *color);
  if (mapped != nullptr) {
    shader.set("paint_rescale", staged.rescale[0].for_floats());
    glBindTextureUnit(0, context.toolkit.colormaps().texture(mapped->map));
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
