#include "common/isolation.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <fstream>
#include <span>
#include <thread>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/stop_scope.hpp>
#include <tandem/io/detail/file.hpp>
#include <tandem/io/detail/format_errors.hpp>

namespace tandem::formats {
namespace {

// The copy writes its text after this header, and the header last. So a copy that dies leaves zeros.
struct Answer {
  bool is_whole = false;
  bool is_error = false;
  ErrorCode code{};
  Bytes size = 0;
};

void set_soft_limit(int resource, rlim_t value, bool adds) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value + (adds ? limit.rlim_cur : 0), limit.rlim_max);
  setrlimit(resource, &limit);
}

void confine_copy() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A crash here is expected, so it leaves no core dump, and no handler of the program or a driver sees it.
  prctl(PR_SET_DUMPABLE, 0);
  for (const int fault : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGXCPU, SIGALRM})
    std::signal(fault, SIG_DFL);
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  rlim_t pages = 0;
  if (std::ifstream("/proc/self/statm") >> pages)
    set_soft_limit(RLIMIT_AS, pages * getpagesize() + gib, false);
  set_soft_limit(RLIMIT_CPU, 5, false);
  // This ends a wait, as for a pipe that the file names. It is long enough for a busy machine and a slow
  // disk.
  alarm(120);
}

[[noreturn]] void answer_and_exit(const io::File& channel, const std::function<std::string()>& parse) {
  try {
    confine_copy();
    const StopScope only_the_parent_asks(nullptr);
    Answer answer{.is_whole = true};
    std::string text;
    try {
      text = parse();
    } catch (const Error& error) {
      answer.is_error = true;
      answer.code = error.code();
      text = error.marked();
    }
    answer.size = text.size();
    channel.write(sizeof answer, std::as_bytes(std::span(text)));
    channel.write(0, std::as_bytes(std::span(&answer, 1)));
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

void allow_for_input(Bytes size) {
  set_soft_limit(RLIMIT_CPU, size / mib, true);
  alarm(alarm(0) + static_cast<unsigned>(10 * (size / mib)));
  set_soft_limit(RLIMIT_AS, std::min(size, 1024 * gib) * 100, true);
}

std::string parse_in_isolation(const std::filesystem::path& path, const std::function<std::string()>& parse) {
  const io::File channel(Descriptor(memfd_create("tandem-parser", MFD_CLOEXEC)), path);
  Answer answer;
  channel.write(0, std::as_bytes(std::span(&answer, 1)));
  const pid_t copy = fork();
  if (copy < 0) throw file_error("start a process to read", path, errno);
  if (copy == 0) answer_and_exit(channel, parse);
  const std::function<bool()> should_stop = StopScope::current();
  while (waitpid(copy, nullptr, WNOHANG) == 0) {
    if (should_stop && should_stop()) kill(copy, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  StopScope::throw_if_stopped();

  channel.read(0, std::as_writable_bytes(std::span(&answer, 1)));
  if (!answer.is_whole)
    throw io::damaged_file(path, "the library for its format crashed on it, or never finished");
  std::string text(answer.size, '\0');
  channel.read(sizeof answer, std::as_writable_bytes(std::span(text)));
  if (answer.is_error) throw Error(answer.code, path.string(), text);
  return text;
}

}  // namespace tandem::formats
