#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tandem/interop/transport.hpp>

/// The self-test's results, and the JSON in which child processes send them and `--json` prints them.
namespace tandem::self_test {

struct Result {
  std::string name;
  bool passed = false;
  std::string detail;
};

struct Report {
  /// Lines about the devices and their drivers.
  std::string system;
  /// The transports that the probe has ruled out, and that were therefore not checked.
  std::vector<Verdict> unusable;
  /// The name of each check begins with that of its transport.
  std::vector<Result> checks;

  bool passed() const;
};

/// One line of a child's output. The child announces each step before it starts, so its last line shows where
/// it crashed.
struct Message {
  enum class Kind {
    system,  ///< `text` is for `Report::system`.
    step,    ///< The work for the check `name` begins.
    passed,  ///< The check `name` has passed, with the detail `text`.
    failed,
  };

  Kind kind = Kind::step;
  std::string name;
  std::string text;
};

/// Prints a message for the parent, and flushes it.
void send(const Message& message);
/// Finds the messages in a child's output, and ignores anything that a driver has printed.
std::vector<Message> read_messages(std::string_view output);

/// Reads what `tandem-probe --json` prints, in the order of `all_transports`.
std::vector<Verdict> read_probe_report(std::string_view output);

std::string to_json(const Report& report);

}  // namespace tandem::self_test
