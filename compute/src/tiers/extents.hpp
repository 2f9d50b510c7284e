#pragma once

#include <map>
#include <optional>
#include <set>

#include <tandem/compute/access.hpp>

namespace tandem::detail {

/// The free ranges of an address space. It allocates by best fit, and merges neighbouring ranges that are
/// given back.
class Extents {
 public:
  /// Allocates `size` bytes and returns their offset, or nothing if no range is large enough.
  std::optional<Bytes> take(Bytes size) {
    const auto fit = by_size_.lower_bound({size, 0});
    if (fit == by_size_.end()) return std::nullopt;
    const auto [available, offset] = *fit;
    forget(offset);
    if (available > size) remember({offset + size, available - size});
    return offset;
  }

  /// Frees a range, and returns the free range that it has become part of.
  ByteRange give(ByteRange range) {
    if (const auto next = by_offset_.find(range.end()); next != by_offset_.end()) {
      range.size += next->second;
      forget(next->first);
    }
    if (const auto after = by_offset_.lower_bound(range.offset); after != by_offset_.begin()) {
      const auto [offset, size] = *std::prev(after);
      if (offset + size == range.offset) {
        forget(offset);
        range = {offset, size + range.size};
      }
    }
    remember(range);
    return range;
  }

  /// Allocates the whole of the first free range, if there is one.
  std::optional<ByteRange> take_first() {
    if (by_offset_.empty()) return std::nullopt;
    const auto [offset, size] = *by_offset_.begin();
    forget(offset);
    return ByteRange{offset, size};
  }

  /// Removes the free range that starts at `offset`.
  void forget(Bytes offset) {
    const auto found = by_offset_.find(offset);
    by_size_.erase({found->second, offset});
    by_offset_.erase(found);
  }

 private:
  void remember(ByteRange range) {
    by_offset_.emplace(range.offset, range.size);
    by_size_.emplace(range.size, range.offset);
  }

  std::map<Bytes, Bytes> by_offset_;
  std::set<std::pair<Bytes, Bytes>> by_size_;
};

inline Bytes round_up(Bytes size, Bytes multiple) { return (size + multiple - 1) / multiple * multiple; }

}  // namespace tandem::detail
