#include "scene/viewport_state.hpp"

#include <tandem/core/detail/make_error.hpp>

namespace tandem::engine {

void ViewportState::add(PlacedView placed) {
  const DrawOptions& options = placed.options;
  if (!options.name.empty() && !names_in_use_.insert(options.name).second) {
    throw make_error(ErrorCode::invalid_argument, options.name,
                     "this viewport already has a view called '{}'. Give each a name of its own.",
                     options.name);
  }
  const View& object = *placed.view;
  auto& [kept, in_use] = memories_[{typeid(object), options.name}];
  if (in_use == kept.size()) kept.push_back(std::make_unique<ViewMemory>());
  placed.place = in_use++;
  placed.memory = kept[placed.place].get();
  has_ordered_views_ = has_ordered_views_ || object.keeps_order();
  views_.push_back(std::move(placed));
}

void ViewportState::look_through(const Camera& aimed) {
  projection = Projection(aimed, rect.size);
  scene = SceneSpace(aimed, rect.size);
  up = aimed.up;
}

void ViewportState::drop_unused_memory() {
  std::erase_if(memories_, [](const auto& entry) { return entry.second.in_use == 0; });
  for (auto& [key, memories] : memories_) memories.kept.resize(memories.in_use);
}

void ViewportState::end_frame() {
  if (!has_text() && items.annotations.empty()) drawn_lines.clear();
  items = {};
  contexts.clear();
  views_.clear();
  has_ordered_views_ = false;
  corner_text.clear();
  title.clear();
  bar_layouts.clear();
  names_in_use_.clear();
  for (auto& [key, memories] : memories_) memories.in_use = 0;
}

void ViewportState::free_view_memory() {
  items = {};
  for (const PlacedView& placed : views()) {
    if (placed.is_built_in) *placed.memory = {};
  }
}

}  // namespace tandem::engine
