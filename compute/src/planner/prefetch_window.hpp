#pragma once

#include <algorithm>
#include <cstddef>

#include <tandem/core/bytes.hpp>

namespace tandem::detail {

/// How far a prefetch looks ahead. A buffer in flight takes memory that could have kept another one resident,
/// so the window is only as long as overlap needs: one upload running, one queued behind it, and two
/// write-backs.
class PrefetchWindow {
 public:
  static constexpr std::size_t most_ahead = 8;

  enum class Action {
    upload,      ///< Make room for the buffer, and restore it.
    write_back,  ///< Only start the write-backs that will make room for it.
    stop,
  };

  /// `leeway` is how far the budget lies above the floor.
  explicit PrefetchWindow(Bytes leeway) : leeway_(leeway) {}

  /// Takes in the next buffer, of those already prefetched and then those expected, and says what it gets.
  Action add(Bytes bytes) {
    constexpr std::size_t uploads_ahead = 2;
    constexpr std::size_t write_backs_ahead = 2;
    const std::size_t before = count_++;
    bytes_ += bytes;
    if (bytes_ > leeway_) return Action::stop;
    // A small transfer ends before the host can queue the next, so more of them are kept in flight.
    if (before < uploads_ahead || (before < most_ahead && bytes_ <= std::min(4 * mib, leeway_ / 16)))
      return Action::upload;
    return before < uploads_ahead + write_backs_ahead ? Action::write_back : Action::stop;
  }

 private:
  Bytes leeway_;
  Bytes bytes_ = 0;
  std::size_t count_ = 0;
};

}  // namespace tandem::detail
