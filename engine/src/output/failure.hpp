#pragma once

#include <exception>
#include <string>

namespace tandem::engine {

/// Why a run failed.
struct Failure {
  /// For standard error.
  std::string message;
  /// For the report: the same, without the contents of files.
  std::string redacted;
  /// The file or flag concerned, if there is one.
  std::string resource;
  bool is_wrong_usage = false;
};

Failure describe_failure(const std::exception_ptr& exception);

/// `text` as the report may hold it. Inside a handler, the message of the exception that is being handled is
/// redacted wherever `text` has it.
std::string redact(std::string text);

}  // namespace tandem::engine
