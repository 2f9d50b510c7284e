#pragma once

// The calls of POSIX that tests make and MinGW lacks. Every test on Windows includes this. A call that
// Windows has no counterpart for skips the test, and says so.

#include <sys/types.h>

#include <cstdint>
#include <string_view>

namespace tandem::test {
/// Ends the running test as skipped, from any depth.
[[noreturn]] void skip_test(std::string_view reason);
}  // namespace tandem::test

#define SIGHUP 1
#define SIGKILL 9
#define SIGPIPE 13
#define SIGXFSZ 25
#define WTERMSIG(status) (status)

int setenv(const char* name, const char* value, int replaces);
int unsetenv(const char* name);

/// Signal 0 asks whether the process runs, and SIGKILL ends it.
int kill(int process, int signal);

struct rlimit {
  std::uint64_t rlim_cur = 0;
  std::uint64_t rlim_max = 0;
};
enum { RLIMIT_FSIZE, RLIMIT_NOFILE };
inline int getrlimit(int /*resource*/, rlimit* /*limit*/) {
  tandem::test::skip_test("Windows has no limits on a process's files");
}
inline int setrlimit(int resource, const rlimit* /*limit*/) { return getrlimit(resource, nullptr); }

struct rusage {
  long ru_maxrss = 0;
};
enum { RUSAGE_CHILDREN };
inline int getrusage(int /*whose*/, rusage* /*usage*/) {
  tandem::test::skip_test("Windows does not sum up the memory of children");
}

using uid_t = unsigned;
inline uid_t geteuid() {
  tandem::test::skip_test("Windows has access lists in place of owners' numbers and modes");
}
inline int chown(const char* /*path*/, uid_t /*owner*/, uid_t /*group*/) {
  return static_cast<int>(geteuid());
}

inline int pipe(int* /*ends*/) {
  tandem::test::skip_test("on Windows, no path leads to a pipe that has no name");
}

// The test that counts a file's blocks is among the skips.
#define st_blocks st_size

inline int fork() { tandem::test::skip_test("Windows has no fork"); }
inline int waitpid(pid_t /*child*/, int* /*status*/, int /*options*/) { return fork(); }
