#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace tandem {

/// What kind of thing went wrong. Branch on this, never on the message.
enum class ErrorCode {
  usage,              ///< A flag or setting is wrong; programs exit with status 2.
  invalid_argument,   ///< A call broke its contract.
  closed,             ///< A handle is empty or has outlived its owner.
  wrong_thread,       ///< A call came from a thread other than the owner's.
  no_driver,          ///< No OpenCL driver offers a device.
  no_device,          ///< No device matches the request.
  unsupported,        ///< The device or driver lacks what was asked for.
  build_failed,       ///< A kernel or shader did not compile; the message holds the log.
  argument_mismatch,  ///< A launch's arguments do not fit the kernel's parameters.
  access_violation,   ///< Check mode caught a kernel breaking its declared access.
  too_large,          ///< One allocation is over the device's maximum, which no eviction cures.
  over_budget,        ///< What is needed at once does not fit the budget.
  out_of_memory,      ///< The driver or the host refused memory, even after eviction.
  device_lost,        ///< The device no longer answers.
  contents_lost,      ///< The driver lost data of which there is no other copy.
  driver,             ///< Any other failed OpenCL call.
  graphics,           ///< No window or OpenGL context could be had, or a GL call failed.
  transport,          ///< A transport that was asked for by name does not work.
  file_missing,       ///< A file or a needed program does not exist.
  file_access,        ///< A file cannot be read or written.
  file_format,        ///< A file is cut, unknown, or contradicts itself.
  disk_full,          ///< A write found no room.
  corrupt_spill,      ///< Spilled data came back changed.
};

/// Returns the enumerator's own name, such as "over_budget".
std::string_view to_string(ErrorCode code);

/// Marks text from a user's file, such as a row, a value or a line of source, for use in an Error's message.
/// `what()` shows the text, and `redacted()` leaves it out. The marks are control characters, which only an
/// Error removes.
///
///     fmt::format("line {} is not a number: '{}'", line, excerpt(row))
std::string excerpt(std::string_view contents);

/// Returns `message`, without its middle if it is longer than 16 KiB. The message of every Error and every
/// line of the log is shortened in this way.
std::string abridged(std::string_view message);

/// The one exception that Tandem throws. Its message says what failed, on what, and what to do.
class Error : public std::runtime_error {
 public:
  /// Whatever `message` quotes from a user's file must have passed through `excerpt`.
  Error(ErrorCode code, std::string resource, const std::string& message);

  /// What kind of thing went wrong.
  ErrorCode code() const noexcept { return code_; }
  /// The name of the buffer, kernel, file or flag concerned. It is empty if there is none.
  const std::string& resource() const noexcept { return resource_; }
  /// Returns the message with "[...]" in place of each excerpt. A report holds this form, because reports are
  /// passed on to others.
  std::string redacted() const;
  /// The message with its excerpts still marked. Build another Error's message from this, not from `what()`.
  const std::string& marked() const noexcept { return marked_; }

 private:
  ErrorCode code_;
  std::string resource_;
  std::string marked_;
};

}  // namespace tandem
