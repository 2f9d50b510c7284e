#pragma once

#include <exception>
#include <string>

namespace tandem::engine {

/// Why a run failed.
struct Failure {
  /// The message for standard error.
  std::string message;
  /// The message for the report, which leaves out anything quoted from files.
  std::string redacted;
  /// The file or flag concerned, if there is one.
  std::string resource;
  bool is_wrong_usage = false;

  int exit_status() const { return is_wrong_usage ? 2 : 1; }
};

Failure describe_failure(const std::exception_ptr& exception);

/// Returns `text` without excerpts from files, for the report. Inside a `catch` block, the message of the
/// exception being handled is also redacted if `text` contains it.
std::string redact(std::string text);

}  // namespace tandem::engine
