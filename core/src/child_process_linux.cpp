#include <tandem/core/detail/child_process.hpp>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <boost/version.hpp>
#if BOOST_VERSION >= 108600
#include <boost/process/v1.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/posix.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/posix.hpp>
namespace process = boost::process;
#endif

#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include <tandem/core/detail/descriptor.hpp>
#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/make_error.hpp>

namespace tandem {
namespace {

std::string captured_text(const Descriptor& file) {
  return read_file(fmt::format("/proc/self/fd/{}", file.get()));
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

/// Runs in the child, before the program is loaded. It may only make system calls.
void tie_to_parent(pid_t parent, bool blocks_stop_signals) {
  sigset_t blocked;
  sigemptyset(&blocked);
  if (blocks_stop_signals) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&blocked, number);
  }
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
}

}  // namespace

std::optional<std::filesystem::path> find_program(std::string_view name) {
  const std::filesystem::path found = process::search_path(std::string(name)).string();
  return found.empty() ? std::nullopt : std::optional(found);
}

std::string ExitStatus::describe() const {
  if (signal != 0) return fmt::format("was ended by signal {} ({})", signal, strsignal(signal));
  return fmt::format("exited with status {}", code);
}

struct ChildProcess::State {
  process::group group;
  process::child child;
  Descriptor input;
  // These are files in memory rather than pipes, so that a child which prints a lot never waits for a reader.
  Descriptor output{memfd_create("output", MFD_CLOEXEC)};
  Descriptor errors{memfd_create("errors", MFD_CLOEXEC)};
};

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDelete): the analyzer sees a double free in Boost's is_any_of.
ChildProcess::ChildProcess(const ChildOptions& options) : state_(std::make_unique<State>()) {
  const std::optional<std::filesystem::path> program =
      options.program.has_parent_path() ? options.program : find_program(options.program.string());
  if (!program) {
    throw make_error(ErrorCode::file_missing, options.program.string(),
                     "cannot run '{}': it is not in PATH. Install it.", options.program.string());
  }
  // Boost 1.74 reads past the end of an empty argument, and of a short variable, so both lists are built
  // here.
  std::vector<std::string> arguments = options.arguments;
  arguments.insert(arguments.begin(), std::filesystem::absolute(*program).string());
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  for (const auto& [name, value] : options.environment) {
    const std::string prefix = name + '=';
    std::erase_if(variables, [&](const std::string& entry) { return entry.starts_with(prefix); });
    if (value) variables.push_back(prefix + *value);
  }
  std::vector<char*> argument_pointers = null_terminated(arguments);
  std::vector<char*> variable_pointers = null_terminated(variables);

  // The input is a socket rather than a pipe, because only a socket can be written to without risking
  // SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw file_error("run", *program, errno);
  state_->input = Descriptor(ends[0]);
  const Descriptor child_input(ends[1]);
  if (!options.piped_input) state_->input.reset();
  try {
    state_->child = process::child(
        process::exe = arguments.front(), state_->group,
        process::start_dir = options.directory.empty() ? "." : options.directory.string(),
        process::posix::fd.bind(STDIN_FILENO, child_input.get()),
        process::posix::fd.bind(STDOUT_FILENO, state_->output.get()),
        process::posix::fd.bind(STDERR_FILENO, state_->errors.get()),
        process::extend::on_exec_setup = [&, parent = getpid()](auto& executor) {
          executor.cmd_line = argument_pointers.data();
          executor.env = variable_pointers.data();
          tie_to_parent(parent, options.blocks_stop_signals);
        });
  } catch (const process::process_error& error) {
    throw file_error("run", *program, error.code().value());
  }
}
// NOLINTEND(clang-analyzer-cplusplus.NewDelete)

ChildProcess::~ChildProcess() {
  kill();
  state_->child.detach();
  state_->group.detach();
}

bool ChildProcess::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(state_->input.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes = bytes.subspan(static_cast<std::size_t>(sent));
  }
  return true;
}

ExitStatus ChildProcess::wait() {
  state_->input.reset();
  std::error_code gone;
  state_->child.wait(gone);
  return wait_for({}).value();
}

// This polls because Boost's own timed wait replaces the program's handler of SIGCHLD.
std::optional<ExitStatus> ChildProcess::wait_for(std::chrono::milliseconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  for (std::error_code gone; state_->child.running(gone);) {
    if (std::chrono::steady_clock::now() >= deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const int status = state_->child.native_exit_code();
  return WIFSIGNALED(status) ? ExitStatus{.signal = WTERMSIG(status)}
                             : ExitStatus{.code = WEXITSTATUS(status)};
}

void ChildProcess::kill() {
  if (wait_for({})) return;
  std::error_code gone;
  state_->group.terminate(gone);
  // A child that is stuck inside a driver may never end, so the wait has a limit.
  wait_for(std::chrono::seconds(2));
}

int ChildProcess::id() const { return state_->child.id(); }

std::string ChildProcess::output() const { return captured_text(state_->output); }

std::string ChildProcess::errors() const { return captured_text(state_->errors); }

}  // namespace tandem
