#include "app/frame_renderer.hpp"

#include <algorithm>
#include <utility>

#include <glm/common.hpp>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "overlay/transfer_editor.hpp"
#include "util/internals.hpp"

namespace tandem::engine {

void FrameRenderer::begin_frame(const FrameSetup& setup, const ImguiPainter& text) {
  setup_ = setup;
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
  setup_.exact = is_exact;
  renderer_.begin_frame(setup_);
}

glm::ivec2 FrameRenderer::drawn_size() const {
  return glm::max(glm::ivec2(glm::round(glm::vec2(setup_.size) * resolution())), 1);
}

void FrameRenderer::free_view_memory() {
  for (ViewportState* viewport : viewports_.in_order()) viewport->free_view_memory();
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
  FrameSetup setup = setup_;
  setup.size = drawn_size();
  // Text shrinks with the picture only for as long as it can be read.
  setup.scale = std::max(setup.scale * resolution(), std::min(setup.scale, 0.7f));
  setup.covered_width = covered_width * resolution();
  renderer_.begin_frame(setup);
  measurements_.deliver(setup.exact || setup.may_be_saved);
  if (picture_size_ != setup.size) picture_size_.reset();
  try {
    if (team_) {
      team_->lead(viewports_.in_order(), plots_, gives_up);
    } else {
      renderer_.draw(viewports_.in_order(), plots_, gives_up);
    }
  } catch (...) {
    picture_size_.reset();
    throw;
  }
  picture_size_ = setup.size;
  log_new_notes();
}

void FrameRenderer::log_new_notes() {
  // A program may open new files for ever.
  constexpr std::size_t most_remembered = 4096;
  if (logged_notes_.size() > most_remembered) logged_notes_.clear();
  for (const ViewportState* viewport : viewports_.in_order()) {
    for (const ViewportState::PlacedView& placed : viewport->views()) {
      if (!placed.options.logs_notes) continue;
      for (const std::string& note : placed.view->notes()) {
        if (logged_notes_.insert(note).second) bridge_.device().log().warning(note);
      }
    }
  }
}

void FrameRenderer::draw_transfer_editors(float scale) {
  for (const ViewportState* viewport : viewports_.in_order())
    engine::draw_transfer_editors(viewport->items.transfers, scale, renderer_.transfer_edits());
}

void FrameRenderer::reset_transfer_functions() {
  renderer_.transfer_edits().clear();
  for (const ViewportState* viewport : viewports_.in_order()) {
    for (const EditableTransfer& transfer : viewport->items.transfers)
      transfer.memory->get<EditedTransfer>().reset();
  }
}

ReducedViewport::ReducedViewport(const FrameRenderer& renderer, ViewportState& viewport, const Camera& camera)
    : viewport_(viewport), camera_(camera), full_(viewport.rect) {
  const glm::ivec2 picture = renderer.drawn_size();
  if (picture == renderer.size()) return;
  const auto reduce = [&](glm::ivec2 pixel) {
    return (pixel * picture + renderer.size() / 2) / renderer.size();
  };
  const glm::ivec2 corner = glm::min(reduce(full_.corner), picture - 1);
  viewport.rect = {corner, glm::max(reduce(full_.corner + full_.size) - corner, 1)};
  viewport.look_through(camera);
}

ReducedViewport::~ReducedViewport() {
  const glm::ivec2 reduced_size = std::exchange(viewport_.rect, full_).size;
  if (reduced_size != full_.size) viewport_.look_through(camera_);
}

}  // namespace tandem::engine
