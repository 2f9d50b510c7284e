#include "app/scene_controls.hpp"

#include <tandem/compute/detail/device_calls.hpp>

#include "app/camera_control.hpp"

namespace tandem::engine {
namespace {

float aspect_of(const ViewportState& viewport) {
  return static_cast<float>(viewport.rect.size.x) / static_cast<float>(viewport.rect.size.y);
}

/// Makes a frame's Framing when it is first asked for, since most frames aim no camera.
class LazyFraming {
 public:
  /// Before the frame `is_drawn`, the views must first be asked for their items.
  LazyFraming(FrameRenderer& renderer, bool is_drawn) : renderer_(renderer), is_drawn_(is_drawn) {}

  const Framing& operator()() {
    if (framing_) return *framing_;
    if (!is_drawn_) renderer_.collect_items();
    font_.emplace(renderer_.text());
    return framing_.emplace(renderer_.viewports().in_order(), renderer_.plots().contents(),
                            renderer_.scale());
  }

 private:
  FrameRenderer& renderer_;
  bool is_drawn_;
  std::optional<ImguiPainter::Current> font_;
  std::optional<Framing> framing_;
};

}  // namespace

void SceneControls::aim_cameras(FrameRenderer& renderer, bool steers) {
  const Viewports& viewports = renderer.viewports();
  LazyFraming framing(renderer, false);
  for (const ViewportState* viewport : viewports.in_order()) {
    Camera& camera = cameras.get(viewport->camera);
    if (viewport->views().empty()) continue;
    cameras.aim(
        viewport->camera, aspect_of(*viewport), [&] { return renderer.bounds_seen_by(viewport->camera); },
        std::ref(framing));
    Pointer pointer = viewports.pointer(*viewport, camera);
    if (viewports.is_wheel_claimed()) pointer.scroll = 0.0f;
    if (steers && !viewports.is_drag_claimed())
      steer(camera, pointer, viewport->rect.size, input.key(Key::shift).down);
  }
  for (ViewportState* viewport : viewports.in_order()) viewport->look_through(cameras.get(viewport->camera));
}

bool SceneControls::keep_data_clear(FrameRenderer& renderer) {
  const std::span<ViewportState* const> viewports = renderer.viewports().in_order();
  LazyFraming framing(renderer, true);
  bool has_moved = false;
  for (const ViewportState* viewport : viewports) {
    if (!viewport->views().empty() &&
        cameras.keep_clear(viewport->camera, aspect_of(*viewport), std::ref(framing)))
      has_moved = true;
  }
  for (ViewportState* viewport : viewports) viewport->look_through(cameras.get(viewport->camera));
  return has_moved;
}

std::optional<Pick> SceneControls::pick(FrameRenderer& renderer, ViewportState& viewport, glm::vec2 pixel) {
  // A copy is aimed, because the real camera must also frame the views that are added after this call.
  Cameras preview = cameras.copy_of(viewport.camera);
  LazyFraming framing(renderer, false);
  preview.aim(
      viewport.camera, aspect_of(viewport), [&] { return renderer.bounds_seen_by(viewport.camera); },
      std::ref(framing));
  viewport.look_through(preview.get(viewport.camera));
  const ReducedViewport smaller(renderer, viewport, preview.get(viewport.camera));
  return renderer.pick(viewport, smaller.reduced(pixel));
}

void SceneControls::answer_readouts(FrameRenderer& renderer) {
  for (ViewportState* viewport : renderer.viewports().in_order()) {
    viewport->readouts.answer([&] { return detail::is_idle(renderer.toolkit().device()); },
                              [&](glm::vec2 pixel) {
                                const ReducedViewport smaller(renderer, *viewport,
                                                              cameras.get(viewport->camera));
                                return renderer.pick(*viewport, smaller.reduced(pixel));
                              });
  }
}

void SceneControls::draw(FrameRenderer& renderer, bool steers) {
  const auto never = [] { return false; };
  aim_cameras(renderer, steers);
  renderer.draw_views(0.0f, never);
  if (keep_data_clear(renderer)) renderer.draw_views(0.0f, never);
}

}  // namespace tandem::engine
