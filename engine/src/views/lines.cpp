#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <limits>

#include "views/painted_drawing.hpp"

namespace tandem {
namespace engine {
namespace {

class LinesDrawing : public PaintedDrawing {
 public:
  LinesDrawing(Inputs inputs, const Lines& view)
      : PaintedDrawing(std::move(inputs)),
        strip_length_(
            static_cast<int>(std::min<std::size_t>(view.strip_length, std::numeric_limits<int>::max()))),
        width_(view.width) {}

  Pass pass() const override { return Pass::blended; }
  bool occludes() const override { return true; }

  void draw(const ViewContext& context, GlScope& gl) override {
    const ShaderProgram& shader = use_shader(context, "lines.glsl");
    const bool in_pairs = strip_length_ == 2;
    shader.set("width", width_);
    shader.set("strip_length", in_pairs ? 0 : strip_length_);
    // Soft edges must not write depth, or they would cut a halo out of the lines behind them.
    for (const bool depth_pass : {true, false}) {
      const GLboolean colors = depth_pass ? GL_FALSE : GL_TRUE;
      shader.set("depth_pass", depth_pass ? 1 : 0);
      glDepthMask(depth_pass ? GL_TRUE : GL_FALSE);
      glColorMask(colors, colors, colors, colors);
      stream().draw(gl, in_pairs ? GL_LINES : GL_LINE_STRIP);
    }
  }

 private:
  int strip_length_;
  float width_;
};

}  // namespace
}  // namespace engine

std::shared_ptr<engine::Drawing> make_drawing(const Lines& view) {
  engine::PaintedDrawing::Inputs inputs{.view = "Lines",
                                        .positions = view.positions,
                                        .paint = view.color,
                                        .indices = view.indices,
                                        .count = view.count};
  engine::PaintedDrawing::check(inputs);
  engine::check_size(view.width, "Lines::width");
  if (view.strip_length < 2) {
    throw Error(ErrorCode::invalid_argument, view.positions.name(),
                fmt::format("Lines::strip_length is {} for '{}'. A line has at least 2 vertices.",
                            view.strip_length, view.positions.name()));
  }
  return std::make_shared<engine::LinesDrawing>(std::move(inputs), view);
}

}  // namespace tandem
