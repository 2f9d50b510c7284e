#pragma once

#include <algorithm>
#include <vector>

#include <tandem/compute/access.hpp>

namespace tandem::detail {

/// A set of bytes, kept as ranges that are sorted and never touch.
class RangeSet {
 public:
  bool empty() const { return ranges_.empty(); }
  const std::vector<ByteRange>& ranges() const { return ranges_; }
  void clear() { ranges_.clear(); }

  void add(ByteRange range) {
    if (range.size == 0) return;
    const auto first = std::ranges::lower_bound(ranges_, range.offset, {}, &ByteRange::end);
    const auto last = std::ranges::upper_bound(ranges_, range.end(), {}, &ByteRange::offset);
    if (first != last)
      range = between(std::min(range.offset, first->offset), std::max(range.end(), (last - 1)->end()));
    ranges_.insert(ranges_.erase(first, last), range);
  }

  void remove(ByteRange range) {
    const auto first = std::ranges::upper_bound(ranges_, range.offset, {}, &ByteRange::end);
    const auto last = std::ranges::lower_bound(ranges_, range.end(), {}, &ByteRange::offset);
    if (first >= last) return;
    const ByteRange before = between(first->offset, range.offset);
    const ByteRange after = between(range.end(), (last - 1)->end());
    ranges_.erase(first, last);
    add(before);
    add(after);
  }

  bool contains(ByteRange range) const {
    const auto found = std::ranges::lower_bound(ranges_, range.end(), {}, &ByteRange::end);
    return found != ranges_.end() && found->offset <= range.offset;
  }

  /// The parts of it inside `window`.
  std::vector<ByteRange> within(ByteRange window) const {
    std::vector<ByteRange> parts;
    for (const ByteRange& range : ranges_) {
      const ByteRange part =
          between(std::max(range.offset, window.offset), std::min(range.end(), window.end()));
      if (part.size != 0) parts.push_back(part);
    }
    return parts;
  }

 private:
  static ByteRange between(Bytes start, Bytes end) { return {start, end > start ? end - start : 0}; }

  std::vector<ByteRange> ranges_;
};

}  // namespace tandem::detail
