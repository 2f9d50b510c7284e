#pragma once

#include <deque>
#include <functional>

#include "driver/driver.hpp"

namespace tandem::detail {

/// A point in the kernel queue. A ticket has passed once all the commands before it have ended. Tickets grow,
/// and 0 has always passed.
using Ticket = std::uint64_t;

/// Tracks how far the kernel queue has run. Buffers remember tickets rather than events, so each event can be
/// released as soon as its command is seen to have ended.
class Timeline {
 public:
  explicit Timeline(Driver& driver);
  ~Timeline() { driver_.watch().set_running_reader({}); }
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;

  /// Returns a ticket that follows everything queued so far.
  Ticket issue() { return ++issued_; }
  /// The same, and keeps the event of the last command. `on_end` gets that command's status. Without
  /// `on_end`, a failure of the command makes the device lost, since a kernel that may have run cannot be
  /// repeated. The name of a `kernel` is for the report of a hang.
  Ticket issue(Command command, std::function<void(cl_int)> on_end = {}, std::string kernel = {});
  Ticket last_issued() const { return issued_; }

  /// An event with which another queue can wait for `ticket`, or null if that has passed. It is valid until
  /// the next call.
  cl_event event_for(Ticket ticket);
  bool has_passed(Ticket ticket);
  void wait(Ticket ticket);
  /// Waits for the one command that `ticket` was issued with, and returns whether it succeeded. It confirms
  /// no other, so the ticket does not pass. It also returns false if the ticket has passed already.
  bool completes(Ticket ticket);
  /// Releases the events of the commands that have ended, without waiting.
  void poll();
  /// Like `poll`, but does nothing until a batch of commands has ended, which halves the calls of the driver.
  void poll_in_batches();
  /// Whether every command whose event it has been given has ended. It does not wait.
  bool is_idle();
  /// Sets a function that is called, and may throw, whenever more tickets are about to count as passed. An
  /// empty one removes it.
  void guard(std::function<void()> check) { guard_ = std::move(check); }
  /// Releases every event, once the queue has drained and the Device is closing.
  void clear() { marks_.clear(); }

 private:
  struct Mark {
    Ticket ticket = 0;
    Command command;
    std::function<void(cl_int)> on_end;
    std::string kernel;
  };

  std::optional<HangWatch::Running> oldest_running() const;
  void await_front();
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
