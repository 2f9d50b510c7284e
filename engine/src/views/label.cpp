#include "views/canvas.hpp"
#include "views/drawing.hpp"

namespace tandem {
namespace engine {
namespace {

class LabelDrawing : public Drawing {
 public:
  explicit LabelDrawing(Label view) : view_(std::move(view)) {}

  void annotate(const ViewContext& context, Canvas& canvas) override {
    const std::optional<glm::vec3> point =
        context.scene.projection.project(context.scene.from_world(view_.position));
    if (!point || view_.text.empty()) return;
    const glm::vec2 padding = glm::vec2(4.0f, 2.0f) * canvas.scale();
    const glm::vec2 half = canvas.measure(view_.text) / 2.0f + padding;
    const glm::vec2 middle = glm::vec2(*point) - glm::vec2(0.0f, half.y + 2.0f * padding.y);
    const Color color = view_.color.value_or(canvas.ink());
    canvas.panel_for(color, middle - half, middle + half);
    canvas.text(view_.text, middle, {0.5f, 0.5f}, color);
  }

 private:
  Label view_;
};

}  // namespace
}  // namespace engine

std::shared_ptr<engine::Drawing> make_drawing(const Label& view) {
  return std::make_shared<engine::LabelDrawing>(view);
}

}  // namespace tandem
