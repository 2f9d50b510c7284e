#pragma once

#include "render/pass_context.hpp"

namespace tandem::engine {

/// Runs `draw` into a target of the one pixel at `pixel`, from the top left, as ViewContext::pick_drawn
/// describes.
std::optional<Pick> pick_with_gl(PassResources& resources, const SceneSpace& scene, const FrameSetup& setup,
                                 glm::vec2 pixel, const std::function<void(GlScope&)>& draw);

}  // namespace tandem::engine
