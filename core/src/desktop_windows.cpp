#include <tandem/core/detail/desktop.hpp>

#include <cstdio>
#include <cstdlib>

#include <tandem/core/detail/windows_api.hpp>

namespace tandem {

// A service, or a session of ssh, has a window station that nobody sees.
bool has_desktop() {
  USEROBJECTFLAGS station{};
  return GetUserObjectInformationW(GetProcessWindowStation(), UOI_FLAGS, &station, sizeof station, nullptr) !=
             0 &&
         (station.dwFlags & WSF_VISIBLE) != 0;
}

void announce_failure(const std::string& program, const std::string& message) {
  if (GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_UNKNOWN && has_desktop()) {
    MessageBoxW(nullptr, windows::widen(message).c_str(), windows::widen(program).c_str(),
                MB_ICONERROR | MB_SETFOREGROUND);
  } else {
    std::fputs((program + ": " + message + '\n').c_str(), stderr);
  }
}

// `_Exit` would still tell each DLL to detach, and a driver may then wait for its queue.
void exit_at_once(int status) {
  std::fflush(stderr);
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));
  std::_Exit(status);
}

}  // namespace tandem
