#include "app/resized_picture.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::engine {
namespace {

/// The camera that shows at least the same from the same place, in a viewport that is `stretch` times as wide
/// and as high.
Camera widened_for(Camera camera, glm::vec2 stretch) {
  const float factor = std::max(stretch.y / stretch.x, 1.0f);
  camera.field_of_view =
      glm::degrees(2.0f * std::atan(factor * std::tan(glm::radians(camera.field_of_view) / 2.0f)));
  camera.shift /= factor;
  return camera;
}

void check_picture_options(const PictureOptions& options) {
  constexpr int longest = 16384;
  if (const glm::ivec2 size = options.size.value_or(glm::ivec2(1));
      std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > longest) {
    throw make_error(ErrorCode::invalid_argument, "PictureOptions",
                     "a picture cannot be {}x{}. Each side has from 1 to {} pixels.", size.x, size.y,
                     longest);
  }
  if (const float scale = options.scale.value_or(1.0f); std::isnan(scale) || scale < 0.5f || scale > 8.0f)
    throw make_error(ErrorCode::invalid_argument, "PictureOptions",
                     "a picture's scale is from 0.5 to 8, not {}.", scale);
}

}  // namespace

void draw_resized(FrameRenderer& renderer, Cameras& cameras, const PictureOptions& options) {
  check_picture_options(options);
  const FrameSetup before = renderer.setup();
  const std::span<ViewportState* const> viewports = renderer.viewports().in_order();
  std::vector<PixelRect> rects(viewports.size());
  std::ranges::transform(viewports, rects.begin(), &ViewportState::rect);

  const PixelRect shown = options.size ? rects.front() : PixelRect{{0, 0}, before.size};
  FrameSetup setup = before;
  setup.size = options.size.value_or(before.size);
  const glm::vec2 stretch = glm::vec2(setup.size) / glm::vec2(shown.size);
  setup.scale = options.scale.value_or(std::clamp(before.scale * std::min(stretch.x, stretch.y), 0.5f, 8.0f));
  setup.background = options.background.value_or(before.background);
  const auto moved = [&](glm::ivec2 pixel) {
    return glm::ivec2(glm::round(glm::vec2(pixel - shown.corner) * stretch));
  };
  const auto restore = [&] {
    renderer.begin_frame(before, renderer.text());
    for (std::size_t i = 0; i < viewports.size(); ++i) {
      viewports[i]->rect = rects[i];
      viewports[i]->look_through(cameras.get(viewports[i]->camera));
    }
  };

  try {
    for (ViewportState* viewport : viewports) {
      const glm::ivec2 corner = glm::min(moved(viewport->rect.corner), setup.size - 1);
      viewport->rect = {corner, glm::max(moved(viewport->rect.corner + viewport->rect.size) - corner, 1)};
      viewport->look_through(widened_for(cameras.get(viewport->camera), stretch));
    }
    renderer.begin_frame(setup, renderer.text());
    renderer.draw_views(0.0f, [] { return false; });
  } catch (...) {
    restore();
    throw;
  }
  restore();
}

}  // namespace tandem::engine
