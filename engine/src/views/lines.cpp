#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <limits>

#include "views/common/painted_view.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class LinesView : public PaintedView {
 public:
  LinesView(Inputs inputs, const Lines& view, bool is_backdrop)
      : PaintedView(std::move(inputs)),
        strip_length_(
            static_cast<int>(std::min<std::size_t>(view.strip_length, std::numeric_limits<int>::max()))),
        width_(view.width),
        is_backdrop_(is_backdrop) {}

  void add_items(const ViewContext& context, Items& items) override {
    add_common_items(context, items);
    // A line that covers no pixel mostly is translucent, whatever its colour.
    const bool is_faint = width_ * context.scale <= 0.75f;
    for (const Part part : is_backdrop_ ? std::vector{Part::all_opaque}
                           : is_faint   ? std::vector{Part::all_translucent}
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
  void draw(const ViewContext& context, GlScope& gl, Part part, bool blends) {
    const ShaderProgram& shader =
        use_shader(context, "geometry/lines.glsl", {{"PART", static_cast<int>(part)}});
    const bool in_pairs = strip_length_ == 2;
    shader.set("width", width_);
    shader.set("strip_length", in_pairs ? 0 : strip_length_);
    shader.set("blends", blends ? 1 : 0);
    stream().draw(gl, in_pairs ? GL_LINES : GL_LINE_STRIP);
  }

  int strip_length_;
  float width_;
  bool is_backdrop_;
};

std::shared_ptr<View> make_lines(const Lines& view, bool is_backdrop) {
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
  return std::make_shared<LinesView>(std::move(inputs), view, is_backdrop);
}

}  // namespace

std::shared_ptr<View> make_view(const Lines& view) { return make_lines(view, false); }

std::shared_ptr<View> make_backdrop(const Lines& view) { return make_lines(view, true); }

}  // namespace tandem::engine
