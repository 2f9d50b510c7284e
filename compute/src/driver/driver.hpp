#pragma once

#include <array>
#include <functional>
#include <optional>

#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/compute/detail/hang_watch.hpp>
#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device.hpp>

#include "driver/query.hpp"

namespace tandem::detail {

/// A queued command: its event, and what the journal will say of it if it is being timed.
struct Command {
  ClEvent event;
  std::optional<JournalEntry> timing;
};

/// Owns the context and queues of one device, and tracks whether the device is lost.
class Driver {
 public:
  /// Creates a context if `adopted` has none.
  Driver(const AdoptedContext& adopted, const DeviceOptions& options);

  const DeviceInfo& info() const { return info_; }
  const Logger& log() const { return log_; }
  Journal& journal() { return journal_; }
  HangWatch& watch() { return watch_; }

  cl_context context() const { return context_.get(); }
  cl_command_queue kernel_queue() const { return kernel_queue_.get(); }
  cl_command_queue upload_queue() const { return upload_queue_.get(); }
  cl_command_queue download_queue() const { return download_queue_.get(); }
  /// For short commands that must not wait behind kernels or transfers.
  cl_command_queue service_queue() const { return service_queue_.get(); }
  /// For mapping host memory, which takes long, and is done in the background.
  cl_command_queue pinning_queue() const { return pinning_queue_.get(); }

  void set_profiling(bool on) { profiling_ = on && can_profile_; }
  /// Returns a Command for the caller to store an event in. If profiling is on, it will be timed under this
  /// text.
  Command begin_command(Activity activity, std::string_view text, Bytes bytes = 0);
  /// Returns how the command ended, or nothing if it is still running. An ended command's event is released,
  /// since some drivers keep a released buffer's memory for as long as an event that used it lives.
  std::optional<cl_int> poll(Command& command) { return take_status(command, false); }
  /// The same, for a command whose queue has already been seen to pass it, which is cheaper.
  std::optional<cl_int> poll_passed(Command& command) { return take_status(command, true); }
  /// The same, but waits for the command.
  cl_int await(Command& command);
  /// The command's status so far. Once that is `CL_COMPLETE`, its queue has been seen to pass it.
  cl_int peek(const Command& command);
  /// Whether the command has ended. Any thread may ask.
  static bool has_ended(const Command& command);
  /// Waits for every queue and ignores any failure, before the Device closes.
  void drain() noexcept;

  bool is_lost() const { return loss_.has_value(); }
  /// Whether a call has failed to return. Any further call may hang too, even one that frees something.
  bool is_hung() const { return is_hung_; }
  /// Throws the error that lost the device, if one has.
  void require_alive() const;
  /// Follows a failed call, which `failure` describes. Throws `device_lost` unless the device still completes
  /// a marker.
  void confirm_alive(const std::string& failure);
  /// Declares the device lost, and throws `error`. Unless the driver hangs, it first waits for what was
  /// queued.
  [[noreturn]] void lose(const Error& error);

 private:
  ClQueue create_queue(bool timed) const;
  std::array<cl_command_queue, 4> queues() const {
    return {kernel_queue(), upload_queue(), download_queue(), service_queue()};
  }
  /// Runs driver calls that may never return. Returns false if `calls` does, or if they miss the deadline.
  bool succeeds_in_time(std::function<bool()> calls);
  std::optional<cl_int> take_status(Command& command, bool was_awaited);
  /// Polls for a few seconds, since waiting on a lost device may never return.
  std::optional<cl_int> poll_until_deadline(Command& command);

  Logger log_;
  Journal journal_;
  DeviceInfo info_;
  HangWatch watch_;
  ClContext context_;
  ClQueue kernel_queue_;
  ClQueue upload_queue_;
  ClQueue download_queue_;
  ClQueue service_queue_;
  ClQueue pinning_queue_;
  bool can_profile_;
  bool profiling_;
  std::optional<Error> loss_;
  bool is_hung_ = false;
};

}  // namespace tandem::detail
