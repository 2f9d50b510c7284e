#pragma once

#include <deque>
#include <functional>

#include "driver/driver.hpp"

namespace tandem::detail {

/// A place in the kernel queue. Tickets grow, and 0 is before everything.
using Ticket = std::uint64_t;

/// Knows how far the kernel queue has got. Buffers remember tickets rather than events, so an event is
/// released as soon as its command is seen to have ended.
class Timeline {
 public:
  explicit Timeline(Driver& driver) : driver_(driver) {}

  /// The ticket for everything queued so far.
  Ticket issue() { return ++issued_; }
  /// The same, where the last command has an event. `on_end` gets its status; without one, a failure of the
  /// command loses the device's contents, since a kernel that may have run cannot be replayed.
  Ticket issue(Command command, std::function<void(cl_int)> on_end = {});
  Ticket last_issued() const { return issued_; }

  /// An event by which another queue can wait for `ticket`, valid until the next call; null if it has passed.
  cl_event event_for(Ticket ticket);
  bool has_passed(Ticket ticket);
  void wait(Ticket ticket);
  /// Lets go of the commands that have ended.
  void poll();
  /// Calls `check`, which may throw, whenever more tickets are about to count as passed. Empty for none.
  void guard(std::function<void()> check) { guard_ = std::move(check); }
  /// Lets go of every command. For closing, once the queue has drained.
  void clear() { marks_.clear(); }

 private:
  struct Mark {
    Ticket ticket = 0;
    Command command;
    std::function<void(cl_int)> on_end;
  };

  void retire_front(cl_int status);
  void finish_queue();

  Driver& driver_;
  std::deque<Mark> marks_;
  std::function<void()> guard_;
  Ticket issued_ = 0;
  Ticket flushed_ = 0;
  Ticket passed_ = 0;
};

}  // namespace tandem::detail
