#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "views/color_scale.hpp"
#include "views/staging.hpp"
#include "views/toolkit.hpp"

namespace tandem {
namespace engine {
namespace {

Error unsuitable_field(const Array& cells, const std::string& problem) {
  return {ErrorCode::invalid_argument, cells.name(),
          fmt::format("cannot draw '{}' as a Field: {}", cells.name(), problem)};
}

class FieldDrawing : public Drawing {
 public:
  explicit FieldDrawing(Field view) : view_(std::move(view)) {
    if (static_cast<bool>(view_.values) == static_cast<bool>(view_.colors)) {
      throw Error(ErrorCode::invalid_argument, "Field",
                  "a Field takes either `values` or `colors`. Set one of them.");
    }
    if (const std::optional<ImageLayout>& image = cells().image()) {
      if (image->extent.depth != 1)
        throw unsuitable_field(cells(), "it is a 3D image. Copy one layer to a buffer.");
      if (view_.colors && image->format != TexelFormat::r32ui && !has_four_channels(image->format)) {
        throw unsuitable_field(cells(), "it has one channel. Give it as `values`.");
      }
      view_.size = glm::ivec2(image->extent.width, image->extent.height);
      return;
    }
    if (view_.size.x < 1 || view_.size.y < 1)
      throw unsuitable_field(cells(), "set `size` to its width and height.");
    check_paint(paint(), view_.values ? "Field::values" : "Field::colors", cell_count());
  }

  Pass pass() const override { return Pass::opaque; }
  bool has_edges(const Projection& projection) const override {
    return projection.perspective || view_.x_step.y != 0.0f || view_.y_step.x != 0.0f;
  }

  bool needs_cleared_samples() const override { return static_cast<bool>(view_.colors); }

  std::optional<Bounds> bounds(const ViewContext&) override {
    const glm::dvec3 across = view_.x_step * static_cast<double>(view_.size.x);
    const glm::dvec3 along = view_.y_step * static_cast<double>(view_.size.y);
    return Bounds{view_.origin + glm::min(across, 0.0) + glm::min(along, 0.0),
                  view_.origin + glm::max(across, 0.0) + glm::max(along, 0.0)};
  }

  std::optional<Layer> compute(const ViewContext& context) override {
    const Array readable = readable_cells(context);
    staged_ = stage(context, readable, view_.values ? StageAs::floats : StageAs::colors, "Field cells",
                    cell_count());
    if (view_.values)
      bar_ = color_scale(context, {readable, view_.map, view_.range, view_.label}, cell_count());
    return std::nullopt;
  }

  void draw(const ViewContext& context, GlScope& gl) override {
    const ElementLayout& layout = staged_.layout;
    GLint most_words = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most_words);
    if (cell_count() * (layout.stride / 4) > static_cast<std::size_t>(most_words)) {
      throw Error(
          ErrorCode::too_large, cells().name(),
          fmt::format(
              "cannot draw '{}' as one Field: this GL driver reads at most {} at once. Draw it as several.",
              cells().name(), format_bytes(Bytes{4} * most_words)));
    }
    const ShaderProgram& shader =
        use_painted_shader(context, "field.glsl", paint(), staged_, bar_.range,
                           {{"FLOATS", staged_.is_packed_color() ? 0 : layout.components},
                            {"INTERPOLATE", view_.interpolate},
                            {"AVERAGE", may_minify(context.projection)}});
    shader.set("cells", view_.size);
    shader.set("origin", glm::vec3(view_.origin));
    shader.set("x_step", glm::vec3(view_.x_step));
    shader.set("y_step", glm::vec3(view_.y_step));
    shader.set("element", glm::ivec2(layout.stride / 4, layout.offset / 4));
    const gl::Texture words = bind_texels(gl, staged_.data, GL_R32UI, 1);

    // Pushed back a little, so that what lies in its plane shows on it.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.0f, 2.0f);
    if (view_.colors) glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }

  void annotate(const ViewContext&, Canvas& canvas) override { canvas.color_bar(bar_); }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    const Ray ray = context.projection.ray(pixel);
    const glm::vec3 normal = glm::cross(view_.x_step, view_.y_step);
    const glm::vec3 from_origin = ray.origin - glm::vec3(view_.origin);
    const glm::vec3 sweep = glm::cross(from_origin, ray.direction);
    const glm::vec3 solved =
        glm::vec3(glm::dot(glm::vec3(view_.y_step), sweep), -glm::dot(glm::vec3(view_.x_step), sweep),
                  glm::dot(from_origin, normal)) /
        -glm::dot(ray.direction, normal);
    const glm::vec2 size(view_.size);
    const bool inside = solved.x >= 0.0f && solved.x < size.x && solved.y >= 0.0f && solved.y < size.y;
    if (!inside || (context.projection.perspective && solved.z <= 0.0f)) return std::nullopt;

    Pick pick{.index = static_cast<std::size_t>(solved.y) * view_.size.x + static_cast<std::size_t>(solved.x),
              .position = ray.origin + solved.z * ray.direction};
    if (view_.values) pick.value = fetch_value(context, readable_cells(context), *pick.index);
    return pick;
  }

 private:
  static bool has_four_channels(TexelFormat format) {
    return format == TexelFormat::rgba8 || format == TexelFormat::rgba16f || format == TexelFormat::rgba32f;
  }

  /// Whether several cells may fall on one pixel.
  bool may_minify(const Projection& projection) const {
    const float cell = std::min(glm::length(glm::vec2(view_.x_step)), glm::length(glm::vec2(view_.y_step)));
    return projection.perspective || projection.pixel_size(view_.origin) > 1.4f * cell;
  }

  const Array& cells() const { return view_.values ? view_.values : view_.colors; }
  std::size_t cell_count() const { return static_cast<std::size_t>(view_.size.x) * view_.size.y; }
  Paint paint() const {
    return view_.values ? Paint(ColorBy{view_.values, view_.map, view_.range}) : Paint(view_.colors);
  }

  /// The cells as a buffer. An image is copied to one, so that drawing, ranges and picking each have one
  /// form.
  Array readable_cells(const ViewContext& context) const {
    if (!cells().image()) return cells();
    const TexelFormat format = cells().image()->format;
    if (format == TexelFormat::r32ui) return copy_texels<std::uint32_t>(context, "gather_uint");
    return has_four_channels(format) ? copy_texels<glm::vec4>(context, "gather_float4")
                                     : copy_texels<float>(context, "gather_float");
  }

  template <class Texel>
  Array copy_texels(const ViewContext& context, std::string_view kernel) const {
    const SharedBuffer<Texel> copy =
        context.memory.shared_buffer<Texel>(context.bridge, "Field texels", cell_count());
    context.toolkit.kernel("images.cl", kernel)
        .run(Range(view_.size.x, view_.size.y).padded_to_groups_of(8, 8), cells().parts().front().data,
             overwrite(copy));
    return copy;
  }

  Field view_;
  StagedArray staged_;
  ColorBar bar_;
};

}  // namespace
}  // namespace engine

std::shared_ptr<engine::Drawing> make_drawing(const Field& view) {
  return std::make_shared<engine::FieldDrawing>(view);
}

}  // namespace tandem
