#include <imgui.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"
#include "scene/figure_drawing.hpp"

namespace tandem::engine {

// Dear ImGui serves here only to turn text and shapes into triangles. The context is the renderer's own, so
// the program's widgets and style cannot affect the picture, and no App is needed.
Pass annotate_pass() {
  const auto run = [](PassContext& context) {
    const PlannedScene& scene = context.scene();
    const FrameSetup& setup = scene.setup;
    ImguiPainter& imgui = context.annotations();
    const ImguiPainter::Current current(imgui);
    imgui.set_scale(setup.scale);
    imgui.begin_frame(setup.size);
    // The strip under the overlay, if there is one, comes before the frame's own viewport.
    std::span<const ViewportState* const> viewports = scene.viewports;
    if (viewports.size() > 1 && viewports.front()->rect.on_screen().max.x < static_cast<float>(setup.size.x))
      viewports = viewports.subspan(1);
    draw_figure(*ImGui::GetBackgroundDrawList(), viewports, scene.plots->contents(),
                {setup.background, setup.scale}, setup.covered_width);
    ImGui::Render();
    context.draw_into({.color = TargetId::picture});
    imgui.draw();
  };
  return {.name = "annotate", .reads = {TargetId::picture}, .writes = {TargetId::picture}, .run = run};
}

}  // namespace tandem::engine
