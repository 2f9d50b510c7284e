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

/// Returns the executable called `name` in a folder of `PATH`, if there is one.
std::optional<std::filesystem::path> find_program(std::string_view name);

struct ChildOptions {
  /// This is a path, or a bare name that is looked up in `PATH`.
  std::filesystem::path program;
  /// They are passed exactly as they are, with no shell in between.
  std::vector<std::string> arguments;
  /// These variables are set in addition to this process's own. One without a value is removed.
  std::vector<std::pair<std::string, std::optional<std::string>>> environment;
  /// The child's working directory. By default it is that of this process.
  std::filesystem::path directory;
  /// Whether `write` feeds the child's standard input, which is otherwise empty.
  bool piped_input = false;
  /// Whether the child blocks SIGINT, SIGTERM and SIGHUP. A job scheduler or a logout sends them to every
  /// process, but the parent may still need the child in order to finish its outputs.
  bool blocks_stop_signals = false;
};

/// How a child ended.
struct ExitStatus {
  int code = 0;    ///< The exit code, unless a signal ended the child.
  int signal = 0;  ///< The signal that ended it, or 0. On Windows it is the code of the exception.

  bool succeeded() const { return code == 0 && signal == 0; }
  /// Returns "exited with status 2", or "was ended by signal 11 (Segmentation fault)".
  std::string describe() const;
};

/// Another program, running with its output captured.
///
/// The child is killed when the thread that started it ends, however that happens. It has a process group of
/// its own, so Ctrl-C in a terminal reaches only the parent, which can let the child finish. On Windows it
/// lasts at most as long as this process, and has a hidden console of its own.
class ChildProcess {
 public:
  /// Throws `file_missing` or `file_access` if the program cannot be started.
  explicit ChildProcess(const ChildOptions& options);
  /// Kills the child if it still runs.
  ~ChildProcess();

  /// Sends all of `bytes` to its standard input, waiting for room. Returns false if it has stopped reading.
  [[nodiscard]] bool write(std::span<const std::byte> bytes);

  /// Closes its standard input, and waits until it ends.
  ExitStatus wait();
  /// Waits until it ends. Returns nothing if it still runs after `timeout`.
  std::optional<ExitStatus> wait_for(std::chrono::milliseconds timeout);
  /// Kills it and every process that it started.
  void kill();

  int id() const;
  /// These return what it has written so far to standard output, and to standard error.
  std::string output() const;
  std::string errors() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem
