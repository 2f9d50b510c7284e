#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tandem::detail {

/// Small integer ids ordered by a key, least first, where any id's key can change in logarithmic time.
/// Four children a node keep a large heap shallow and its siblings in one cache line.
class IndexedHeap {
 public:
  struct Item {
    std::uint64_t key;
    std::uint32_t id;
  };

  bool empty() const { return items_.empty(); }
  const Item& top() const { return items_.front(); }

  /// Adds `id`, or changes its key.
  void set(std::uint32_t id, std::uint64_t key) {
    if (id >= positions_.size()) positions_.resize(id + 1, absent);
    if (positions_[id] == absent) {
      positions_[id] = static_cast<std::uint32_t>(items_.size());
      items_.emplace_back();
    }
    place(positions_[id], {key, id});
  }

  /// Does nothing if `id` is not here.
  void erase(std::uint32_t id) {
    if (id >= positions_.size() || positions_[id] == absent) return;
    const std::size_t hole = positions_[id];
    positions_[id] = absent;
    const Item last = items_.back();
    items_.pop_back();
    if (hole < items_.size()) place(hole, last);
  }

  /// Replaces `least` with the first `count` items, in order.
  void peek(std::size_t count, std::vector<Item>& least) {
    least.clear();
    frontier_.assign(empty() ? 0 : 1, 0);
    while (least.size() < count && !frontier_.empty()) {
      const auto next =
          std::ranges::min_element(frontier_, {}, [&](std::size_t at) { return items_[at].key; });
      const std::size_t at = *next;
      least.push_back(items_[at]);
      if (least.size() == count) break;
      frontier_.erase(next);
      for (std::size_t child = first_child(at); child < end_child(at); ++child) frontier_.push_back(child);
    }
  }

 private:
  static constexpr std::uint32_t absent = ~std::uint32_t{0};
  static constexpr std::size_t arity = 4;

  static std::size_t parent(std::size_t at) { return (at - 1) / arity; }
  static std::size_t first_child(std::size_t at) { return at * arity + 1; }
  std::size_t end_child(std::size_t at) const { return std::min(first_child(at) + arity, items_.size()); }

  void put(std::size_t at, Item item) {
    items_[at] = item;
    positions_[item.id] = static_cast<std::uint32_t>(at);
  }

  // Moves the hole up or down to where `item` belongs, and fills it.
  void place(std::size_t hole, Item item) {
    for (; hole > 0 && item.key < items_[parent(hole)].key; hole = parent(hole))
      put(hole, items_[parent(hole)]);
    while (first_child(hole) < items_.size()) {
      std::size_t least = first_child(hole);
      for (std::size_t child = least + 1; child < end_child(hole); ++child) {
        if (items_[child].key < items_[least].key) least = child;
      }
      if (item.key <= items_[least].key) break;
      put(hole, items_[least]);
      hole = least;
    }
    put(hole, item);
  }

  std::vector<Item> items_;
  std::vector<std::uint32_t> positions_;
  std::vector<std::size_t> frontier_;  // scratch for peek
};

}  // namespace tandem::detail
