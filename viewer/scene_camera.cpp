#include "scene_camera.hpp"

#include <cmath>

namespace tandem::viewer {

SceneParameters::SceneParameters(App& app, bool is_narrow, const TextValues& saved, const std::string& origin)
    : group(app, saved, origin),
      scale_bar(group.checkbox(
          "scale_bar", !is_narrow,
          {.help =
               "A bar of a known length. In perspective it is true at the point that the camera orbits."})),
      triad(group.checkbox("triad", !is_narrow, {.help = "Arrows that show the directions of x, y and z."})),
      view(group.choice("view", {"automatic", "front", "back", "left", "right", "top", "bottom", "isometric"},
                        0, {.help = "The side from which the scene is first seen.", .is_saved = false})),
      projection(group.choice("projection", {"automatic", "perspective", "parallel"}, 0,
                              {.help = "The projection at the start.", .is_saved = false})) {}

Camera first_camera_of(const Scene& scene) {
  return scene.empty() ? Camera() : scene.entries().front().file->first_camera();
}

void look_from(StandardView side, const Scene& scene, Camera& camera) {
  camera.look_from(side);
  const bool is_turned = std::abs(std::remainder(first_camera_of(scene).yaw, 360.0f)) > 90.0f;
  if (is_turned && side != StandardView::top && side != StandardView::bottom)
    camera.yaw = 180.0f - camera.yaw;
}

void apply_first_view(const SceneParameters& parameters, const Scene& scene, Camera& camera) {
  if (parameters.view != 0) look_from(static_cast<StandardView>(parameters.view - 1), scene, camera);
  if (parameters.projection != 0) camera.parallel = parameters.projection == 2;
}

}  // namespace tandem::viewer
