#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include <tandem/engine/app.hpp>

namespace tandem::self_test {

/// A scene lies in the xy plane, in a square of this size that is centred on the origin.
inline constexpr int scene_side = 10;
/// Each scene shows one object, its subject, which extends this far from its centre along x and y.
inline constexpr float subject_reach = 1.5f;

/// Draws a scene's subject with its centre at `place`. If the view takes shared data, a kernel moves it
/// there.
using DrawScene = std::function<void(Viewport& viewport, glm::vec2 place)>;

/// What the picture must hold at the subject's place.
enum class Look {
  orange,  ///< Exactly `subject_color`, but for rounding.
  lit,     ///< A shade of it.
  white,   ///< The top of the grey colour map.
  marks,   ///< Some bright pixels within the subject's reach, as of text or thin lines.
};

inline constexpr Color subject_color = Color::hex(0xFF8000);

/// What a scene needs in order to set itself up.
struct SceneContext {
  App& app;
  Program kernels;
  /// A folder for the scene's files.
  std::filesystem::path folder;
};

/// The check of one kind of view.
struct Scene {
  const char* name;
  Look look;
  DrawScene (*prepare)(const SceneContext& context);
};

std::span<const Scene> scenes();

}  // namespace tandem::self_test
