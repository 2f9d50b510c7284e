#pragma once

#include <deque>
#include <list>
#include <map>
#include <tuple>

#include "budget/ledger.hpp"
#include "driver/device_memory.hpp"
#include "driver/timeline.hpp"

namespace tandem::detail {

/// One allocation on the device, with its charge.
struct DeviceBlock {
  Ledger::Token charge;
  ClMemory memory;
  Shape shape;
  /// Follows the last command of the kernel queue that uses it. Transfers need no ticket, since they are
  /// waited for before a block goes to another buffer.
  Ticket last_use = 0;

  explicit operator bool() const { return static_cast<bool>(memory); }
};

/// The DeviceHeap's idle blocks, which can be found by age and by shape.
class Pool {
 public:
  struct Idle {
    DeviceBlock block;
    std::uint64_t since_frame = 0;
  };

  bool empty() const { return by_age_.empty(); }
  const Idle& oldest() const { return by_age_.front(); }
  bool has(const Shape& shape) const { return by_shape_.contains(key_of(shape)); }

  void put(DeviceBlock block, std::uint64_t frame) {
    const Key key = key_of(block.shape);
    by_shape_[key].push_back(by_age_.insert(by_age_.end(), {std::move(block), frame}));
  }

  /// Removes the oldest block of this shape, since its kernels are the likeliest to have ended. There must be
  /// one.
  DeviceBlock take(const Shape& shape) {
    const auto alike = by_shape_.find(key_of(shape));
    DeviceBlock block = std::move(alike->second.front()->block);
    by_age_.erase(alike->second.front());
    alike->second.pop_front();
    if (alike->second.empty()) by_shape_.erase(alike);
    return block;
  }

 private:
  using Key = std::tuple<Bytes, std::size_t, std::size_t, std::size_t, TexelFormat>;

  static Key key_of(const Shape& shape) {
    const ImageLayout layout = shape.image.value_or(ImageLayout{.extent = {0, 0, 0}});
    return {shape.bytes, layout.extent.width, layout.extent.height, layout.extent.depth, layout.format};
  }

  std::list<Idle> by_age_;
  std::map<Key, std::deque<std::list<Idle>::iterator>> by_shape_;
};

}  // namespace tandem::detail
