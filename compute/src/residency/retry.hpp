#pragma once

#include <functional>

#include "residency/entry.hpp"
#include "tiers/device_heap.hpp"

namespace tandem::detail {

/// What Retry asks to free memory. Residency implements it.
class Evictor {
 public:
  virtual ~Evictor() = default;
  /// Evicts until `bytes` more fit the budget, or nothing more can be evicted. `cause` completes the
  /// journal's "evicted 'x' ...", as in "for 'y'".
  virtual void make_room(Bytes bytes, const std::string& cause) = 0;
};

/// A driver call that may be refused, as errors describe it.
struct Attempt {
  std::string_view action;  ///< Completes "the driver refused to ...".
  const std::string& subject;
  std::span<const Use> uses;
  /// Set only for an allocation: how many of its bytes the ledger already counts.
  std::optional<Bytes> charged;
};

/// Decides what follows when the driver refuses a call although the ledger saw room.
///
/// A status that may mean "full" gets one plain retry. After that the budget is lowered to what seems to fit,
/// buffers are evicted, and the call is made again, with deeper cuts each time. Any other status is an error.
class Retry {
 public:
  Retry(Driver& driver, Timeline& timeline, Ledger& ledger, DeviceHeap& heap, Evictor& evictor)
      : driver_(driver), timeline_(timeline), ledger_(ledger), heap_(heap), evictor_(evictor) {}

  /// Repeats `call` until it returns CL_SUCCESS, or throws. `call` must have no effect when it fails, and the
  /// caller must hold the buffers that it uses.
  template <class Call>
  void with_eviction(const Attempt& attempt, Call call) {
    for (unsigned failures = 1;; ++failures) {
      const HangWatch::Call watched(driver_.watch(), attempt.action, attempt.subject);
      const cl_int status = call();
      if (status == CL_SUCCESS) return;
      after_refusal(attempt, status, failures);
    }
  }
  /// The same for a command on the kernel queue. Its event goes to the timeline, because on some drivers
  /// nothing else tells that the command has failed; `call` may leave the event empty. Returns the ticket
  /// that follows the command.
  Ticket submit(const Attempt& attempt, const std::function<cl_int(const Enqueue&)>& call);

  /// Prepares the next try of a call that has now been refused `failures` times, or throws if there is none.
  void after_refusal(const Attempt& attempt, cl_int status, unsigned failures);
  /// Handles the refusal of an allocation that only a prefetch wanted. It lowers the budget, and leaves
  /// eviction to the launch that needs the buffer.
  void after_refused_prefetch(cl_int status);

 private:
  [[noreturn]] void give_up(const Attempt& attempt, cl_int status, unsigned failures) const;

  Driver& driver_;
  Timeline& timeline_;
  Ledger& ledger_;
  DeviceHeap& heap_;
  Evictor& evictor_;
  bool is_evicting_ = false;
};

}  // namespace tandem::detail
