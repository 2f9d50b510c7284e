#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tandem {

/// The executable called `name` in a folder of `PATH`, if there is one.
std::optional<std::filesystem::path> find_program(std::string_view name);

struct ChildOptions {
  /// A path, or a bare name to look for in `PATH`.
  std::filesystem::path program;
  /// Passed exactly as they are: no shell sees them.
  std::vector<std::string> arguments;
  /// Variables to set on top of this process's own; one without a value is removed.
  std::vector<std::pair<std::string, std::optional<std::string>>> environment;
  /// Where it starts; by default, where this process is.
  std::filesystem::path directory;
  /// Whether `write` feeds its standard input, which is otherwise empty.
  bool piped_input = false;
  /// Whether SIGINT, SIGTERM and SIGHUP never reach it. A job scheduler or a logout sends them to every
  /// process, and the parent may need this one in order to finish.
  bool blocks_stop_signals = false;
};

/// How a child ended.
struct ExitStatus {
  int code = 0;    ///< What it exited with, unless a signal ended it.
  int signal = 0;  ///< The signal that ended it, or 0.

  bool succeeded() const { return code == 0 && signal == 0; }
  /// "exited with status 2", or "was ended by signal 11 (Segmentation fault)".
  std::string describe() const;
};

/// Another program, running with its output captured.
///
/// It dies with the thread that started it, however that ends. It has a process group of its own, so Ctrl-C
/// in a terminal reaches only the parent, which can let it finish.
class ChildProcess {
 public:
  /// Throws `file_missing` or `file_access` if the program cannot be started.
  explicit ChildProcess(const ChildOptions& options);
  /// Kills the child if it still runs.
  ~ChildProcess();

  /// Sends all of `bytes` to its standard input, waiting for room. False if it has stopped reading.
  [[nodiscard]] bool write(std::span<const std::byte> bytes);

  /// Ends its standard input and waits for as long as it takes.
  ExitStatus wait();
  /// Nothing if it still runs after `patience`.
  std::optional<ExitStatus> wait_for(std::chrono::milliseconds patience);
  /// Ends it and whatever it started, at once.
  void kill();

  int id() const;
  /// What it has written so far to standard output, and to standard error.
  std::string output() const;
  std::string errors() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem
