#include <support/posix.hpp>

#include <tandem/core/detail/windows_api.hpp>

#include <fcntl.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <utility>

// Files that a test opens keep their line endings, as under POSIX.
const int earlier_file_mode = std::exchange(_fmode, _O_BINARY);

void tandem::test::skip_test(std::string_view reason) {
  [&] { GTEST_SKIP() << reason; }();
  // GoogleTest takes this exception for a result that has been reported already.
  throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, ""});
}

int setenv(const char* name, const char* value, int replaces) {
  return replaces != 0 || std::getenv(name) == nullptr ? _putenv_s(name, value) : 0;
}

int unsetenv(const char* name) { return _putenv_s(name, ""); }

int kill(int process, int signal) {
  if (signal != 0 && signal != SIGKILL)
    tandem::test::skip_test("Windows has no signals. The suite windows sends Ctrl-C instead");
  const tandem::windows::Handle handle(
      OpenProcess(SYNCHRONIZE | PROCESS_TERMINATE, FALSE, static_cast<DWORD>(process)));
  if (!handle || WaitForSingleObject(handle.get(), 0) != WAIT_TIMEOUT) return -1;
  return signal == 0 || TerminateProcess(handle.get(), STATUS_CONTROL_C_EXIT) != 0 ? 0 : -1;
}
