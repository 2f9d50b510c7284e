#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <limits>

#include "gpu/texel_buffer.hpp"
#include "scene/limit_checks.hpp"
#include "views/common/paint_shader.hpp"
#include "views/common/painted_view.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class LinesView : public PaintedView {
 public:
  LinesView(Inputs inputs, const Lines& view, bool is_backdrop, glm::dvec3 origin)
      : PaintedView(std::move(inputs)),
        strip_length_(
            static_cast<int>(std::min<std::size_t>(view.strip_length, std::numeric_limits<int>::max()))),
        width_(view.width),
        is_backdrop_(is_backdrop),
        origin_(origin),
        offsets_(view.offsets) {}

  std::vector<Array> arrays() const override {
    std::vector<Array> all = PaintedView::arrays();
    all.push_back(offsets_);
    return all;
  }

  void add_items(const ViewContext& context, Items& items) override {
    add_common_items(context, items);
    if (offsets_) items.preparations.push_back({[this, &context] { stage_offsets(context); }});
    // A line that covers no pixel mostly is translucent, whatever its colour.
    const bool is_faint = width_ * context.scale <= 0.75f;
    for (const FragmentPart part : is_backdrop_ ? std::vector{FragmentPart::all_opaque}
                                   : is_faint   ? std::vector{FragmentPart::all_translucent}
                                                : parts(context)) {
      if (is_translucent(part)) {
        items.translucent.push_back(
            {.draw = [this, &context, part](GlScope& gl) { draw(context, gl, part, false); },
             .has_edges = false});
      } else {
        items.lines.push_back(
            {.draw = [this, &context, part](
                         GlScope& gl, LinePart step) { draw(context, gl, part, step == LinePart::colors); },
             .has_cores = !is_backdrop_});
      }
    }
  }

 private:
  void stage_offsets(const ViewContext& context) {
    staged_offsets_ = stage(context, {offsets_, StageAs::indices}, "Lines offsets", offsets_.size());
    const Array& indices = inputs().indices;
    context.limit_checks.check_offsets(
        context, offsets_, staged_offsets_.data,
        indices ? check_indices(indices, "Lines::indices") : inputs().positions.size());
  }

  void draw(const ViewContext& context, GlScope& gl, FragmentPart part, bool blends) {
    if (offsets_ && !staged_offsets_) return;
    const ShaderProgram& shader =
        use_shader(context, "geometry/lines.glsl",
                   {{"PART", static_cast<int>(part)}, {"HAS_OFFSETS", static_cast<bool>(offsets_)}});
    if (origin_ != glm::dvec3(0.0)) place_from(context, shader, origin_);
    gl::Texture offsets;
    if (offsets_) {
      offsets = bind_texels(gl, staged_offsets_.data, GL_R32UI, 2);
      shader.set("offset_range", glm::ivec2(staged_offsets_.layout.offset / 4, offsets_.size()));
    }
    const bool in_pairs = strip_length_ == 2 && !offsets_;
    shader.set("width", width_);
    shader.set("strip_length", in_pairs ? 0 : strip_length_);
    shader.set("blends", blends ? 1 : 0);
    stream().draw(gl, in_pairs ? GL_LINES : GL_LINE_STRIP);
  }

  int strip_length_;
  float width_;
  bool is_backdrop_;
  glm::dvec3 origin_;
  Array offsets_;
  StagedArray staged_offsets_;
};

std::shared_ptr<View> make_lines(const Lines& view, bool is_backdrop, glm::dvec3 origin = glm::dvec3(0.0)) {
  PaintedView::Inputs inputs{.view = "Lines",
                             .positions = view.positions,
                             .paint = view.color,
                             .indices = view.indices,
                             .count = view.count};
  PaintedView::check(inputs);
  check_size(view.width, "Lines::width");
  if (view.strip_length < 2) {
    throw Error(ErrorCode::invalid_argument, view.positions.name(),
                fmt::format("Lines::strip_length is {} for '{}'. A line has at least 2 vertices.",
                            view.strip_length, view.positions.name()));
  }
  if (view.offsets) {
    check_elements(view.offsets, "Lines::offsets", 1, 1);
    check_indices(view.offsets, "Lines::offsets");
    if (view.strip_length != 2) {
      throw Error(ErrorCode::invalid_argument, view.offsets.name(),
                  "Lines take either `offsets` or a `strip_length`. Leave one of them out.");
    }
  }
  return std::make_shared<LinesView>(std::move(inputs), view, is_backdrop, origin);
}

}  // namespace

std::shared_ptr<View> make_view(const Lines& view) { return make_lines(view, false); }

std::shared_ptr<View> make_view_from(glm::dvec3 origin, const Lines& view) {
  return make_lines(view, false, origin);
}

std::shared_ptr<View> make_backdrop(const Lines& view) { return make_lines(view, true); }

}  // namespace tandem::engine
