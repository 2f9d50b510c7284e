#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <deque>
#include <utility>

#include <tandem/compute/stream.hpp>

namespace tandem {

/// @{
/// Starts to restore the memory of a moment of a History. For a struct of your own, declare one beside it
/// that calls `prefetch()` on each of its buffers.
inline void prefetch(const ManagedMemory& memory) { memory.prefetch(); }
template <class Memory>
void prefetch(const StreamFrame<Memory>& frame) {
  prefetch(frame.values);
}
/// @}

/// The latest moments of a run, which may be far more than the budget holds. A moment is a managed buffer or
/// image, a frame of a Stream, or a struct of your own with a `prefetch`. The newest stay on the device, and
/// the oldest go to the host and then the disk.
///
/// Moments are numbered from 0 in the order in which they were pushed, and keep their numbers. Asking an
/// empty history for one throws `invalid_argument`.
template <class Moment>
class History {
 public:
  /// Keeps `capacity` moments, and at least one.
  explicit History(std::size_t capacity) : capacity_(std::max<std::size_t>(capacity, 1)) {}

  /// Adds the newest moment, and lets go of the oldest if there is no room for both. To reuse that one's
  /// buffers, take them from `oldest()` first.
  void push(Moment moment) {
    moments_.push_back(std::move(moment));
    if (moments_.size() <= capacity_) return;
    moments_.pop_front();
    ++first_;
  }

  /// How many moments it holds.
  std::size_t size() const { return moments_.size(); }
  /// Whether the next `push` lets go of one.
  bool is_full() const { return size() == capacity_; }
  /// The number of the moment at `share`, which runs from 0 for the oldest to 1 for the newest.
  std::uint64_t number_at(double share) const {
    const double place = share > 0.0 ? std::min(share, 1.0) * static_cast<double>(last() - first_) : 0.0;
    return first_ + static_cast<std::uint64_t>(std::round(place));
  }
  /// The share at which the moment of this number lies, or 0 if it has gone.
  double share_of(std::uint64_t number) const {
    if (last() == first_) return 1.0;
    return static_cast<double>(nearest(number) - first_) / static_cast<double>(last() - first_);
  }

  /// The moment of this number, or else the nearest that it holds.
  const Moment& at(std::uint64_t number) const { return moments_[nearest(number) - first_]; }
  /// The first moment that it holds.
  const Moment& oldest() const { return at(first_); }
  /// The moment that was pushed last.
  const Moment& newest() const { return at(last()); }
  /// The same as `at`, for the moment that is about to be shown. If the last two steps from one visit to the
  /// next were alike, the two moments that would follow are prefetched.
  const Moment& visit(std::uint64_t number) {
    number = nearest(number);
    const auto step = static_cast<std::int64_t>(number - std::exchange(visited_, number));
    if (step == 0) return at(number);
    // After uneven jumps a guess would miss, and its transfer would delay the moment that is wanted.
    const std::int64_t before = std::exchange(last_step_, step);
    const bool goes_on = (before > 0) == (step > 0) && std::abs(step - before) <= 2;
    for (std::int64_t ahead = 0; goes_on && number != last() && ahead <= 2; ++ahead) {
      const std::uint64_t next = number + static_cast<std::uint64_t>(ahead * step);
      if (next == nearest(next)) prefetch(at(next));
    }
    return at(number);
  }

 private:
  std::uint64_t last() const {
    if (moments_.empty())
      throw Error(ErrorCode::invalid_argument, "History", "the history has no moment yet. Push one first.");
    return first_ + size() - 1;
  }
  std::uint64_t nearest(std::uint64_t number) const { return std::clamp(number, first_, last()); }

  std::size_t capacity_;
  std::deque<Moment> moments_;
  std::uint64_t first_ = 0;
  std::uint64_t visited_ = 0;
  std::int64_t last_step_ = 0;
};

}  // namespace tandem
