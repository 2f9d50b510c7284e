#include "views.hpp"

#include <algorithm>

namespace embed {

Inset::Inset(tandem::Bridge& bridge) : painter_(bridge) { painter_.camera().up = tandem::UpAxis::z; }

void Inset::draw(const Window& window, tandem::gl::Name framebuffer, const tandem::Array& vertices,
                 float scroll) {
  const glm::ivec2 whole(window.size().width, window.size().height);
  const glm::ivec2 size = glm::max(whole * 2 / 5, 1);

  // SDL gives the mouse in the desktop's units, which may be larger than pixels.
  glm::ivec2 units(1);
  glm::ivec2 pointer(0);
  SDL_GetWindowSize(window.get(), &units.x, &units.y);
  const Uint32 buttons = SDL_GetMouseState(&pointer.x, &pointer.y);
  const float scale = static_cast<float>(whole.y) / static_cast<float>(units.y);
  const glm::vec2 position = glm::vec2(pointer) * scale - glm::vec2(whole - size);
  const tandem::Mouse mouse{
      .inside = SDL_GetMouseFocus() == window.get() && position.x >= 0 && position.y >= 0,
      .pixel = position,
      .left = (buttons & SDL_BUTTON_LMASK) != 0,
      .right = (buttons & SDL_BUTTON_RMASK) != 0,
      .scroll = scroll};

  tandem::Frame& frame = painter_.begin_frame(
      {.size = size, .scale = scale, .background = {0.1f, 0.11f, 0.14f, 0.8f}, .mouse = mouse});
  frame.draw(tandem::Points{
      .positions = vertices,
      .count = std::min<std::size_t>(vertices.size(), 12'000),
      .radius = 0.025f,
      .color =
          tandem::ColorBy{.values = tandem::component(vertices, 3), .range = {{0, 6}}, .label = "speed"}});
  frame.draw(tandem::Triad{});
  if (const std::optional<tandem::Pick> pick = frame.pick(); pick && pick->index)
    frame.text("particle " + std::to_string(*pick->index));
  painter_.end_frame(framebuffer, {whole.x - size.x, 0});
}

}  // namespace embed
