#include "app/frame_renderer.hpp"

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "overlay/transfer_editor.hpp"
#include "util/internals.hpp"

namespace tandem::engine {

void FrameRenderer::begin_frame(const FrameSetup& setup, const ImguiPainter& text) {
  renderer_.begin_frame(setup);
  text_ = &text;
}

void FrameRenderer::add(ViewportState& viewport, ViewportState::PlacedView view) {
  const std::vector<Array> arrays = view.view->arrays();
  std::vector<Arg> memories;
  memories.reserve(arrays.size());
  for (const Array& array : arrays) {
    for (const ArrayPart& part : storage_of(array).parts) memories.push_back(part.data);
  }
  if (const auto changed = detail::watch_for_changes(bridge_.device(), memories)) {
    throw make_error(ErrorCode::invalid_argument, *changed,
                     "'{}' was drawn, changed and drawn again in one frame. Views are drawn when the frame "
                     "ends, so both would show the later contents. Give each view a buffer of its own.",
                     *changed);
  }
  viewport.add(std::move(view));
}

std::optional<Pick> FrameRenderer::pick(const ViewportState& viewport, glm::vec2 pixel) {
  return renderer_.pick(viewport, pixel);
}

FrameContent FrameRenderer::content() const {
  FrameContent found = FrameContent::nothing;
  for (const ViewportState* viewport : viewports_.in_order()) {
    if (!viewport->views().empty()) return FrameContent::views;
    if (viewport->has_text()) found = FrameContent::text;
  }
  return found;
}

void FrameRenderer::set_exact(bool is_exact) {
  FrameSetup setup = renderer_.setup();
  setup.exact = is_exact;
  renderer_.begin_frame(setup);
}

std::optional<Bounds> FrameRenderer::bounds_seen_by(const std::string& camera) {
  std::optional<Bounds> all;
  for (const ViewportState* viewport : viewports_.in_order()) {
    if (viewport->camera == camera) all = united(all, bounds(*viewport));
  }
  return all;
}

void FrameRenderer::collect_items() {
  for (ViewportState* viewport : viewports_.in_order()) renderer_.collect_items(*viewport);
}

void FrameRenderer::draw_views(float covered_width, const std::function<bool()>& gives_up) {
  FrameSetup setup = renderer_.setup();
  setup.covered_width = covered_width;
  renderer_.begin_frame(setup);
  renderer_.draw(viewports_.in_order(), plots_, gives_up);
}

void FrameRenderer::draw_transfer_editors() {
  for (const ViewportState* viewport : viewports_.in_order())
    engine::draw_transfer_editors(viewport->items.transfers, scale(), renderer_.transfer_edits());
}

}  // namespace tandem::engine
