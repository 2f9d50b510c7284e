#pragma once

#include <array>

#include "scene.hpp"

namespace tandem::viewer {

/// The parameters that belong to no file.
struct SceneParameters {
  SceneParameters(App& app, bool is_narrow, const TextValues& saved = {}, const std::string& origin = {});

  ParameterGroup group;
  Parameter<bool> scale_bar;
  Parameter<bool> triad;
  /// These two only say how the camera starts. Their first choice leaves it alone.
  Parameter<int> view;
  Parameter<int> projection;
};

/// In the order of StandardView.
inline constexpr std::array<const char*, 7> standard_view_names{"Front", "Back",   "Left", "Right",
                                                                "Top",   "Bottom", "Iso"};

/// The camera that frames all files, from the side that the first prefers.
Camera first_camera_of(const Scene& scene);
/// Turns the camera. The front is the side that the first file shows at first, such as a patient's face.
void look_from(StandardView side, const Scene& scene, Camera& camera);
/// Applies `view` and `projection`.
void apply_first_view(const SceneParameters& parameters, const Scene& scene, Camera& camera);

}  // namespace tandem::viewer
