#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include <tandem/core/error.hpp>

namespace tandem {

/// How much a line of the log matters.
enum class LogLevel {
  debug,    ///< Detail that helps to find a fault.
  info,     ///< What Tandem chose or did.
  warning,  ///< Something that the user should act on, although the program goes on.
};

/// Receives the messages of Tandem's libraries, which never print anything themselves.
class Logger {
 public:
  /// The function that gets each message. It is called on the owner's thread, and must not throw or call back
  /// into Tandem.
  using Sink = std::function<void(LogLevel, std::string_view)>;

  /// A logger that discards every message.
  Logger() = default;
  /// A logger that passes every message to `sink`.
  explicit Logger(Sink sink) : sink_(std::move(sink)) {}

  /// Sends `message` at the level `debug`.
  void debug(std::string_view message) const { send(LogLevel::debug, message); }
  /// Sends `message` at the level `info`.
  void info(std::string_view message) const { send(LogLevel::info, message); }
  /// Sends `message` at the level `warning`.
  void warning(std::string_view message) const { send(LogLevel::warning, message); }

 private:
  void send(LogLevel level, std::string_view message) const {
    if (sink_) sink_(level, abridged(message));
  }

  Sink sink_;
};

}  // namespace tandem
