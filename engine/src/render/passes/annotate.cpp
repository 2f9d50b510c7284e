#include <imgui.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {
namespace {

void lay_out_annotations(const PlannedScene& scene, ImDrawList& list) {
  const FrameSetup& setup = scene.setup;
  std::vector<PixelRect> bars;
  for (const ViewportState* viewport : scene.viewports) {
    Canvas canvas(list, viewport->rect, setup.background, setup.scale, setup.covered_width);
    for (const LegendEntry& entry : viewport->corner_text) canvas.corner_text(entry);
    for (const Annotation& item : viewport->items.annotations) item.draw(canvas);
    canvas.draw_color_bars();
    bars.insert(bars.end(), canvas.bar_panels().begin(), canvas.bar_panels().end());
  }
  Canvas whole(list, {.size = setup.size}, setup.background, setup.scale, setup.covered_width);
  scene.plots->draw(whole, bars);
}

}  // namespace

// Dear ImGui serves here only to turn text and shapes into triangles. The context is the renderer's own, so
// the program's widgets and style cannot affect the picture, and no App is needed.
Pass annotate_pass() {
  const auto run = [](PassContext& context) {
    ImguiPainter& imgui = context.annotations();
    const ImguiPainter::Current current(imgui);
    imgui.set_scale(context.scene().setup.scale);
    imgui.begin_frame(context.scene().setup.size);
    lay_out_annotations(context.scene(), *ImGui::GetBackgroundDrawList());
    ImGui::Render();
    context.draw_into({.color = TargetId::picture});
    imgui.draw();
  };
  return {.name = "annotate", .reads = {TargetId::picture}, .writes = {TargetId::picture}, .run = run};
}

}  // namespace tandem::engine
