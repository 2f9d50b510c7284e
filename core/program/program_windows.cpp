// What must be in each executable itself, and so cannot come from a static library.

#include <cstdio>
#include <tuple>

#include <tandem/core/detail/windows_api.hpp>

// On a laptop with two GPUs, the drivers look for these names, and then give OpenGL the faster card. That is
// also the one that Tandem prefers for OpenCL. NOLINTBEGIN(readability-identifier-naming)
extern "C" {
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
}
// NOLINTEND(readability-identifier-naming)

namespace tandem {
namespace {

bool is_open(DWORD stream) { return GetFileType(GetStdHandle(stream)) != FILE_TYPE_UNKNOWN; }

/// Makes the console show UTF-8 for as long as the program runs. A program that has no console of its own,
/// such as the viewer, first joins the one that it was started from, if there is one.
class Console {
 public:
  Console() {
    const bool has_output = is_open(STD_OUTPUT_HANDLE);
    const bool has_errors = is_open(STD_ERROR_HANDLE);
    if (AttachConsole(ATTACH_PARENT_PROCESS) != 0) {
      if (!has_output) reopen(stdout, STD_OUTPUT_HANDLE);
      if (!has_errors) reopen(stderr, STD_ERROR_HANDLE);
    }
    // fmt::print throws if its stream is closed.
    if (!is_open(STD_OUTPUT_HANDLE)) std::ignore = std::freopen("NUL", "w", stdout);
    earlier_code_page_ = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
  }
  ~Console() {
    std::fflush(stdout);
    SetConsoleOutputCP(earlier_code_page_);
  }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

 private:
  static void reopen(std::FILE* stream, DWORD name) {
    if (std::freopen("CONOUT$", "w", stream) == nullptr) return;
    std::setvbuf(stream, nullptr, _IONBF, 0);
    SetStdHandle(name, windows::handle_of(_fileno(stream)));
  }

  UINT earlier_code_page_ = 0;
};

const Console console;

}  // namespace
}  // namespace tandem
