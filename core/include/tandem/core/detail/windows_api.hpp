#pragma once

// Only files that end in _windows.cpp include this, and they include it before any other header of Windows.

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <tandem/core/detail/descriptor.hpp>

namespace tandem::windows {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
/// Owns a handle of the kernel. It is null if there is none, and never INVALID_HANDLE_VALUE.
using Handle = std::unique_ptr<void, HandleCloser>;

/// These convert between UTF-8 and UTF-16. What is not valid becomes a replacement character.
std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

/// MinGW's `is_absolute` does not count a path on a network share.
inline bool is_absolute(const std::filesystem::path& path) {
  return path.is_absolute() || path.native().starts_with(LR"(\\)");
}
/// Returns `path` made absolute, in a form that Windows accepts at any length.
std::wstring system_path(const std::filesystem::path& path);

/// Returns the `errno` that is closest to the thread's last error, and sets `errno` to it.
int last_errno();
/// Returns Windows's own words for an error, without a full stop.
std::string describe_error(DWORD error);

/// With this sharing, others may read, write, rename and remove a file while it is open, as they may on
/// Linux.
inline constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// The arguments of CreateFile.
struct OpenOptions {
  DWORD access = 0;
  DWORD sharing = share_all;
  DWORD disposition = OPEN_EXISTING;
  DWORD flags = FILE_ATTRIBUTE_NORMAL;
  SECURITY_ATTRIBUTES* security = nullptr;
};
/// Returns null on failure, with both the last error and `errno` set.
Handle open(const std::filesystem::path& path, const OpenOptions& options);

/// Hands `handle` to the C library, as a binary file. A null handle gives no descriptor.
Descriptor to_descriptor(Handle handle);
/// The handle stays the descriptor's.
HANDLE handle_of(int descriptor);

/// Sends a control code to a file, and waits for the answer even if the file is overlapped.
bool control(HANDLE file, DWORD code, void* input = nullptr, DWORD input_size = 0);

/// Security attributes under which only this user can open a new file or folder.
class OwnerOnly {
 public:
  OwnerOnly();
  SECURITY_ATTRIBUTES* get() { return &attributes_; }

 private:
  std::unique_ptr<void, decltype(&LocalFree)> descriptor_{nullptr, LocalFree};
  SECURITY_ATTRIBUTES attributes_{};
};

/// Returns `prefix` with 16 random digits after it.
std::string random_name(std::string_view prefix);

constexpr std::uint64_t join(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

/// Casts what GetProcAddress and its kin return.
template <class Signature, class Found>
Signature* as_function(Found* address) {
  return reinterpret_cast<Signature*>(reinterpret_cast<void (*)()>(address));
}

}  // namespace tandem::windows
