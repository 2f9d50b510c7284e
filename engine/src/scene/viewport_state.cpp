#include "scene/viewport_state.hpp"

namespace tandem::engine {

void ViewportState::add(std::shared_ptr<View> view) {
  const View& object = *view;
  auto& [kept, in_use] = memories_[typeid(object)];
  if (in_use == kept.size()) kept.push_back(std::make_unique<ViewMemory>());
  views_.push_back({std::move(view), kept[in_use++].get()});
}

void ViewportState::look_through(const Camera& aimed) {
  projection = Projection(aimed, rect.size);
  scene = SceneSpace(aimed, rect.size);
  up = aimed.up;
}

void ViewportState::drop_unused_memory() {
  for (auto& [type, memories] : memories_) memories.kept.resize(memories.in_use);
}

void ViewportState::end_frame() {
  items = {};
  contexts.clear();
  views_.clear();
  corner_text.clear();
  title.clear();
  bar_layouts.clear();
  for (auto& [type, memories] : memories_) memories.in_use = 0;
}

}  // namespace tandem::engine
