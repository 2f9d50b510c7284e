#include <tandem/core/detail/child_process.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include <tandem/core/detail/descriptor.hpp>
#include <tandem/core/files.hpp>

namespace tandem {
namespace {

// Everything that the child needs between vfork and exec, where it may not allocate.
struct ExecPlan {
  const char* program;
  const char* directory;
  char* const* arguments;
  char* const* environment;
  std::array<int, 3> streams;
  pid_t parent;
  /// A pipe that exec closes, and that otherwise takes the reason why not.
  int failure;
  bool blocks_stop_signals;
};

[[noreturn, gnu::noinline]] void exec_child(ExecPlan plan) {
  // The parent's handlers must not run here, on memory that is still the parent's.
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t blocked;
  sigemptyset(&blocked);
  if (plan.blocks_stop_signals) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&blocked, number);
  }
  sigprocmask(SIG_SETMASK, &blocked, nullptr);

  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != plan.parent) _exit(127);

  // Move the streams clear of 0 to 2 first: a parent with closed standard streams is given those numbers.
  for (int& stream : plan.streams) stream = fcntl(stream, F_DUPFD_CLOEXEC, 3);
  plan.failure = fcntl(plan.failure, F_DUPFD_CLOEXEC, 3);
  for (int target = 0; target < 3; ++target) dup2(plan.streams[target], target);
  if (*plan.directory == '\0' || chdir(plan.directory) == 0) {
    execve(plan.program, plan.arguments, plan.environment);
  }
  const int error_number = errno;
  [[maybe_unused]] const ssize_t written = write(plan.failure, &error_number, sizeof(error_number));
  _exit(127);
}

// Starts the child without copying this process's page tables, which may map many gigabytes.
// posix_spawn could not make it die with its parent, and clone crashes programs under TSan.
pid_t start_child(const ExecPlan& plan) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  // NOLINTBEGIN(bugprone-unsafe-functions, clang-analyzer-*): the child only makes system calls, and execs.
  const pid_t id = vfork();
  if (id == 0) exec_child(plan);
  // NOLINTEND(bugprone-unsafe-functions, clang-analyzer-*)
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return id;
}

std::vector<std::string> child_environment(const ChildOptions& options) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const auto& [name, value] : options.environment) {
    const std::string prefix = name + '=';
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    if (value) entries.push_back(prefix + *value);
  }
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

std::string captured_text(const Descriptor& file) {
  std::string text;
  std::array<char, 16384> piece{};
  while (true) {
    const ssize_t count = pread(file.get(), piece.data(), piece.size(), static_cast<off_t>(text.size()));
    if (count <= 0) return text;
    text.append(piece.data(), static_cast<std::size_t>(count));
  }
}

}  // namespace

std::optional<std::filesystem::path> find_program(std::string_view name) {
  const char* const variable = std::getenv("PATH");
  std::string_view folders = variable != nullptr ? variable : "/usr/local/bin:/usr/bin:/bin";
  while (!folders.empty()) {
    const std::string_view folder = folders.substr(0, folders.find(':'));
    folders.remove_prefix(std::min(folder.size() + 1, folders.size()));
    std::filesystem::path candidate = std::filesystem::path(folder) / name;
    std::error_code absent;
    if (std::filesystem::is_regular_file(candidate, absent) && access(candidate.c_str(), X_OK) == 0) {
      return candidate;
    }
  }
  return std::nullopt;
}

std::string ExitStatus::describe() const {
  if (signal != 0) return fmt::format("was ended by signal {} ({})", signal, strsignal(signal));
  return fmt::format("exited with status {}", code);
}

struct ChildProcess::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { kill(); }

  bool reap(int flags) {
    if (status) return true;
    int raw = 0;
    const pid_t ended = waitpid(id, &raw, flags);
    if (ended == 0 || (ended < 0 && errno == EINTR)) return false;
    // A parent that ignores SIGCHLD is told nothing but that the child has gone.
    status = WIFSIGNALED(raw) ? ExitStatus{.signal = WTERMSIG(raw)} : ExitStatus{.code = WEXITSTATUS(raw)};
    return true;
  }

  bool reap_within(std::chrono::milliseconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!reap(WNOHANG)) {
      if (std::chrono::steady_clock::now() >= deadline) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return true;
  }

  void kill() {
    if (id <= 0 || status) return;
    ::kill(-id, SIGKILL);
    // A process that is stuck inside a driver may never end; that must not stop this one.
    if (!reap_within(std::chrono::seconds(2))) status = ExitStatus{.signal = SIGKILL};
  }

  pid_t id = 0;
  std::optional<ExitStatus> status;
  Descriptor input;
  // Files in memory rather than pipes, so that a talkative child never waits for a reader.
  Descriptor output{memfd_create("output", MFD_CLOEXEC)};
  Descriptor errors{memfd_create("errors", MFD_CLOEXEC)};
};

ChildProcess::ChildProcess(const ChildOptions& options) : state_(std::make_unique<State>()) {
  const std::optional<std::filesystem::path> found =
      options.program.has_parent_path() ? options.program : find_program(options.program.string());
  if (!found) {
    throw Error(ErrorCode::file_missing, options.program.string(),
                fmt::format("cannot run '{}': it is not in PATH. Install it.", options.program.string()));
  }
  const std::filesystem::path program = std::filesystem::absolute(*found);

  // A socket rather than a pipe, because only a socket can be written to without risking SIGPIPE.
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  state_->input = Descriptor(ends[0]);
  const Descriptor child_input(ends[1]);
  if (!child_input || !state_->output || !state_->errors || pipe2(ends.data(), O_CLOEXEC) != 0)
    throw file_error("run", program, errno);
  const Descriptor failure(ends[0]);
  Descriptor child_failure(ends[1]);
  if (!options.piped_input) close_input();

  std::vector<std::string> arguments{program.string()};
  arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
  std::vector<std::string> environment = child_environment(options);
  const std::vector<char*> argument_pointers = null_terminated(arguments);
  const std::vector<char*> environment_pointers = null_terminated(environment);
  const ExecPlan plan{.program = program.c_str(),
                      .directory = options.directory.c_str(),
                      .arguments = argument_pointers.data(),
                      .environment = environment_pointers.data(),
                      .streams = {child_input.get(), state_->output.get(), state_->errors.get()},
                      .parent = getpid(),
                      .failure = child_failure.get(),
                      .blocks_stop_signals = options.blocks_stop_signals};
  state_->id = start_child(plan);
  if (state_->id < 0) throw file_error("run", program, errno);
  child_failure.reset();
  int error_number = 0;
  while (read(failure.get(), &error_number, sizeof(error_number)) < 0 && errno == EINTR) {
  }
  if (error_number != 0) throw file_error("run", program, error_number);
}

ChildProcess::~ChildProcess() = default;
ChildProcess::ChildProcess(ChildProcess&&) noexcept = default;
ChildProcess& ChildProcess::operator=(ChildProcess&&) noexcept = default;

bool ChildProcess::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(state_->input.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes = bytes.subspan(static_cast<std::size_t>(sent));
  }
  return true;
}

void ChildProcess::close_input() { state_->input.reset(); }

ExitStatus ChildProcess::wait() {
  close_input();
  while (!state_->reap(0)) {
  }
  return *state_->status;
}

std::optional<ExitStatus> ChildProcess::wait_for(std::chrono::milliseconds patience) {
  state_->reap_within(patience);
  return state_->status;
}

void ChildProcess::kill() { state_->kill(); }

int ChildProcess::id() const { return state_->id; }

std::string ChildProcess::output() const { return captured_text(state_->output); }

std::string ChildProcess::errors() const { return captured_text(state_->errors); }

}  // namespace tandem
