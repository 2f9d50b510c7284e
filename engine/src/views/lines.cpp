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
  LinesView(Inputs inputs, const Lines& view)
      : PaintedView(std::move(inputs)),
        strip_length_(
            static_cast<int>(std::min<std::size_t>(view.strip_length, std::numeric_limits<int>::max()))),
        width_(view.width) {}

  void add_items(const ViewContext& context, Items& items) override {
    add_common_items(context, items);
    items.translucent.push_back(
        {.draw = [this, &context](GlScope& gl) { draw(context, gl); }, .writes_depth = true});
  }

 private:
  void draw(const ViewContext& context, GlScope& gl) {
    const ShaderProgram& shader = use_shader(context, "geometry/lines.glsl");
    const bool in_pairs = strip_length_ == 2;
    shader.set("width", width_);
    shader.set("strip_length", in_pairs ? 0 : strip_length_);
    // The lines are drawn twice: first the depth of their solid cores, then their colour. If their soft edges
    // wrote depth, they would cut a halo out of the lines behind them.
    for (const bool depth_pass : {true, false}) {
      const GLboolean colors = depth_pass ? GL_FALSE : GL_TRUE;
      shader.set("depth_pass", depth_pass ? 1 : 0);
      glDepthMask(depth_pass ? GL_TRUE : GL_FALSE);
      glColorMask(colors, colors, colors, colors);
      stream().draw(gl, in_pairs ? GL_LINES : GL_LINE_STRIP);
    }
  }

  int strip_length_;
  float width_;
};

}  // namespace

std::shared_ptr<View> make_view(const Lines& view) {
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
  return std::make_shared<LinesView>(std::move(inputs), view);
}

}  // namespace tandem::engine
