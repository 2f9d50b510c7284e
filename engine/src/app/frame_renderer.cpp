#include "app/frame_renderer.hpp"

#include <glad/gl.h>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "internals.hpp"

namespace tandem::engine {

FrameRenderer::FrameRenderer(const AppOptions& options, Bridge& bridge, Window* window)
    : options_(options),
      bridge_(bridge),
      window_(window),
      renderer_(bridge),
      interface_(bridge, renderer_.toolkit(), window) {
  renderer_.transfer_edits() = options.transfer_functions;
}

void FrameRenderer::begin_frame(glm::ivec2 size, float scale, double time) {
  renderer_.begin_frame({.size = size, .scale = scale, .time = time, .background = options_.background});
}

void FrameRenderer::watch_for_changes(std::span<const Array> arrays) {
  std::vector<Arg> memories;
  for (const Array& array : arrays) {
    for (const ArrayPart& part : Internals::storage(array).parts) memories.push_back(part.data);
  }
  if (const auto changed = detail::watch_for_changes(bridge_.device(), memories)) {
    throw make_error(ErrorCode::invalid_argument, *changed,
                     "'{}' was drawn, changed and drawn again in one frame. Views are drawn when the frame "
                     "ends, so both would show the later contents. Give each view a buffer of its own.",
                     *changed);
  }
}

std::optional<Pick> FrameRenderer::pick(const ViewportState& viewport, glm::vec2 pixel) {
  return renderer_.pick(viewport, pixel);
}

FrameContent FrameRenderer::content() const {
  FrameContent found = FrameContent::nothing;
  for (const ViewportState* viewport : viewports_.in_order()) {
    if (!viewport->views.empty()) return FrameContent::views;
    if (!viewport->corner_text.empty()) found = FrameContent::text;
  }
  return found;
}

void FrameRenderer::set_exact(bool is_exact) {
  FrameSetup setup = renderer_.setup();
  setup.exact = is_exact;
  setup.may_be_saved = !options_.screenshot.empty();
  renderer_.begin_frame(setup);
}

std::optional<Bounds> FrameRenderer::bounds_seen_by(const std::string& camera) {
  std::optional<Bounds> all;
  for (const ViewportState* viewport : viewports_.in_order()) {
    if (viewport->camera == camera) all = united(all, bounds(*viewport));
  }
  return all;
}

void FrameRenderer::annotate(float covered) {
  std::vector<PixelRect> bars;
  for (const ViewportState* viewport : viewports_.in_order()) {
    Canvas canvas(Interface::annotations(), viewport->rect, options_.background, scale(), covered);
    renderer_.annotate(*viewport, canvas);
    bars.insert(bars.end(), canvas.bar_panels().begin(), canvas.bar_panels().end());
  }
  Canvas canvas(Interface::annotations(), {.size = size()}, options_.background, scale(), covered);
  plots_.draw(canvas, bars);
}

void FrameRenderer::draw_view_controls() {
  for (const ViewportState* viewport : viewports_.in_order()) renderer_.controls(*viewport);
}

std::optional<Picture> FrameRenderer::finish_picture() {
  interface_.end_frame();
  interface_.draw(Interface::Part::annotations);
  if (options_.overlay) interface_.draw(Interface::Part::windows);
  std::optional<Picture> picture;
  if (is_exact() && is_refined()) picture = read_picture();
  if (window_ == nullptr) {
    // With no buffer swap to wait for, GL would fall behind and the frame times would leave out the drawing.
    glFinish();
  } else if (!window_->is_lost()) {
    const glm::ivec2 corner = window_->bind(size());
    renderer_.show_picture(corner);
    // The overlay is drawn onto the window only, because the picture may still become the screenshot.
    if (!options_.overlay) interface_.draw(Interface::Part::windows, corner);
  }
  return picture;
}

}  // namespace tandem::engine
