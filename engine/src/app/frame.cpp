#include <tandem/engine/frame.hpp>

#include <cctype>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "app/camera_control.hpp"
#include "app/session.hpp"
#include "internals.hpp"

namespace tandem {

template <class View>
void Viewport::add(const View& view) {
  std::shared_ptr<engine::Drawing> drawing = make_drawing(view);
  std::vector<Arg> memories;
  for (const Array& array : engine::arrays_of(view)) {
    for (const engine::ArrayPart& part : engine::Internals::storage(array).parts)
      memories.push_back(part.data);
  }
  if (const auto changed = detail::watch_for_changes(session_->graphics().bridge.device(), memories)) {
    throw make_error(ErrorCode::invalid_argument, *changed,
                     "'{}' was drawn, changed and drawn again in one frame. Views are drawn when the frame "
                     "ends, so both would show the later contents. Give each view a buffer of its own.",
                     *changed);
  }
  state_->add(std::move(drawing));
}

void Viewport::draw(const Points& view) { add(view); }
void Viewport::draw(const Lines& view) { add(view); }
void Viewport::draw(const Mesh& view) { add(view); }
void Viewport::draw(const Arrows& view) { add(view); }
void Viewport::draw(const Field& view) { add(view); }
void Viewport::draw(const Axes& view) { add(view); }
void Viewport::draw(const Label& view) { add(view); }
void Viewport::draw(const Cloud& view) { add(view); }
void Viewport::draw(const Volume& view) { add(view); }
void Viewport::draw(const Slice& view) { add(view); }
void Viewport::draw(const Shaded& view) { add(view); }
void Viewport::draw(const GlCalls& view) { add(view); }

void engine::Internals::add(Viewport& viewport, std::shared_ptr<Drawing> drawing) {
  viewport.state_->add(std::move(drawing));
}

void Viewport::text(std::string line) { state_->corner_text.push_back({std::move(line)}); }

void Viewport::legend(const std::vector<LegendEntry>& entries) {
  state_->corner_text.insert(state_->corner_text.end(), entries.begin(), entries.end());
}

Camera& Viewport::camera() { return session_->cameras().get(state_->camera); }

glm::ivec2 Viewport::size() const { return state_->rect.size; }

Pointer Viewport::pointer() const {
  return session_->graphics().viewports.pointer(*state_, session_->cameras().get(state_->camera));
}

glm::dvec3 Viewport::position_at(glm::vec2 pixel) const {
  return engine::point_at_target_depth(session_->cameras().get(state_->camera), size(), pixel);
}

void Viewport::claim_drag() { session_->graphics().viewports.claim_drag(*state_); }

std::optional<Pick> Viewport::pick(glm::vec2 pixel) { return session_->pick(*state_, pixel); }

std::optional<Pick> Viewport::pick() {
  const Pointer mouse = pointer();
  return mouse.active ? pick(mouse.pixel) : std::nullopt;
}

std::uint64_t Frame::index() const { return session().playback().frame; }

bool Frame::was_refined() const { return index() > 0 && session().graphics().renderer.is_refined(); }

bool Frame::advancing() const { return session().playback().advancing; }

float Frame::dt() const { return session().playback().dt; }

double Frame::time() const { return session().playback().time; }

Viewport Frame::viewport(const ViewportOptions& options) {
  return {session(), session().graphics().viewports.open(options)};
}

void Frame::plot(std::string_view name, double value) { session().plots().add(name, index(), time(), value); }

ButtonState Frame::key(char character) const {
  return session().input().key(static_cast<char>(std::tolower(static_cast<unsigned char>(character))));
}

ButtonState Frame::key(Key named) const { return session().input().key(named); }

}  // namespace tandem
