#include "tiers/sparse_file.hpp"

#include <tandem/core/detail/windows_api.hpp>

#include <winioctl.h>

namespace tandem::detail {

// A disk in memory is another maker's driver, and looks like any other.
bool is_in_memory(const Descriptor& /*file*/) { return false; }

void punch_hole(const Descriptor& file, ByteRange range) {
  const HANDLE handle = windows::handle_of(file.get());
  FILE_ZERO_DATA_INFORMATION hole{};
  hole.FileOffset.QuadPart = static_cast<LONGLONG>(range.offset);
  hole.BeyondFinalZero.QuadPart = static_cast<LONGLONG>(range.end());
  // In a file that is not sparse, the second call would write zeros.
  if (windows::control(handle, FSCTL_SET_SPARSE))
    windows::control(handle, FSCTL_SET_ZERO_DATA, &hole, sizeof hole);
}

bool make_empty(const Descriptor& file) {
  FILE_END_OF_FILE_INFO end{};
  return SetFileInformationByHandle(windows::handle_of(file.get()), FileEndOfFileInfo, &end, sizeof end) != 0;
}

// Windows takes no such advice for a file that is not mapped. It reads ahead by itself once reads follow each
// other.
void start_reading(const Descriptor& /*file*/, ByteRange /*range*/) {}

}  // namespace tandem::detail
