#include "scene/canvas.hpp"
#include "scene/view.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class LabelView : public View {
 public:
  explicit LabelView(Label view) : view_(std::move(view)) {}

  std::string description() const override { return "Label" + view_.text; }

  void add_items(const ViewContext& context, Items& items) override {
    items.annotations.push_back({[this, &context](Canvas& canvas) { draw(context, canvas); }});
  }

 private:
  void draw(const ViewContext& context, Canvas& canvas) const {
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

  Label view_;
};

}  // namespace

std::shared_ptr<View> make_view(const Label& view) { return std::make_shared<LabelView>(view); }

}  // namespace tandem::engine
