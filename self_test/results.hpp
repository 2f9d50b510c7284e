#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tandem/interop/transport.hpp>

/// What the self-test finds, and the JSON that carries it from its children and to its user.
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
  /// Each name begins with its transport's.
  std::vector<Result> checks;

  bool passed() const;
};

/// A line of a child's output. It tells of each step before taking it, so its last line shows where it died.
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

/// Prints a message for the parent, at once.
void send(const Message& message);
/// Passes over whatever else a driver has printed.
std::vector<Message> read_messages(std::string_view output);

/// Reads what `tandem-probe --json` prints, in the order of `all_transports`.
std::vector<Verdict> read_probe_report(std::string_view output);

std::string to_json(const Report& report);

}  // namespace tandem::self_test
