#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include <tandem/core/error.hpp>

namespace tandem {

enum class LogLevel { debug, info, warning };

/// Where the libraries send what they have to say; they never print. The default one discards it.
class Logger {
 public:
  /// Called on the owner's thread. It must not throw or call back into Tandem.
  using Sink = std::function<void(LogLevel, std::string_view)>;

  Logger() = default;
  explicit Logger(Sink sink) : sink_(std::move(sink)) {}

  void debug(std::string_view message) const { send(LogLevel::debug, message); }
  void info(std::string_view message) const { send(LogLevel::info, message); }
  void warning(std::string_view message) const { send(LogLevel::warning, message); }

 private:
  void send(LogLevel level, std::string_view message) const {
    if (sink_) sink_(level, abridged(message));
  }

  Sink sink_;
};

}  // namespace tandem
