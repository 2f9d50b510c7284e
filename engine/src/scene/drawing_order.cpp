#include "scene/drawing_order.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "util/internals.hpp"

namespace tandem::engine {

std::vector<ViewportState::PlacedView> in_drawing_order(std::span<const ViewportState::PlacedView> views) {
  // Each view that keeps its order is a run of its own. The last member is the view's index.
  using Key = std::tuple<std::size_t, std::string, std::size_t>;
  std::vector<Key> keys;
  keys.reserve(views.size());
  std::size_t run = 0;
  for (const ViewportState::PlacedView& placed : views) {
    const View& view = *placed.view;
    std::string text = view.description();
    text.reserve(text.size() + 48);
    for (const Array& array : view.arrays()) {
      if (array) text.append(1, '\0').append(array.name()).append(std::to_string(storage_of(array).offset));
    }
    const std::size_t step = view.keeps_order() ? 1 : 0;
    keys.emplace_back(run + step, std::move(text), keys.size());
    run += 2 * step;
  }
  // Pointers are cheaper to move than strings.
  std::vector<const Key*> order(keys.size());
  std::ranges::transform(keys, order.begin(), [](const Key& key) { return &key; });
  std::ranges::sort(order, [](const Key* a, const Key* b) { return *a < *b; });
  std::vector<ViewportState::PlacedView> sorted;
  sorted.reserve(keys.size());
  for (const Key* key : order) sorted.push_back(views[std::get<2>(*key)]);
  return sorted;
}

}  // namespace tandem::engine
