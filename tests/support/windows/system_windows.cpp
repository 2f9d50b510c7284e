#include "override/support/system.hpp"

#include <tandem/core/detail/windows_api.hpp>

#include <io.h>

namespace tandem::test {

std::ptrdiff_t count_open_files() {
  DWORD count = 0;
  GetProcessHandleCount(GetCurrentProcess(), &count);
  return count;
}

// Windows does not tell where a removed file was, so this takes the first file on a disk after the standard
// streams.
Descriptor reopen_file_in(const std::filesystem::path& /*folder*/) {
  for (int descriptor = 3; descriptor < 64; ++descriptor) {
    if (GetFileType(windows::handle_of(descriptor)) == FILE_TYPE_DISK) return Descriptor(_dup(descriptor));
  }
  return {};
}

}  // namespace tandem::test
