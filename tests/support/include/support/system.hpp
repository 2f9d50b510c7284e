#pragma once

// What tests need to know of the operating system. support/windows/override/ has this header for Windows.

#include <fcntl.h>

#include <cstddef>
#include <filesystem>

#include <tandem/core/detail/descriptor.hpp>

namespace tandem::test {

inline constexpr const char* program_suffix = "";
/// What stands between the folders of `PATH`.
inline constexpr char path_list_separator = ':';
inline constexpr const char* forbidden_in_names = "/";
inline constexpr const char* temporary_folder_variable = "TMPDIR";
/// What Tandem and SDL call the window system of a VirtualDisplay.
inline constexpr const char* window_system_name = "GLX";
inline constexpr const char* sdl_video_driver = "x11";
/// What Tandem calls that of a headless context.
inline constexpr const char* headless_window_system_name = "EGL";
/// Words from the advice to a user who has no usable OpenCL device.
inline constexpr const char* advised_driver = "rocm-opencl-icd";

inline std::ptrdiff_t count_open_files() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

/// Opens again a file that this process holds in `folder`, even one that has no name there.
inline Descriptor reopen_file_in(const std::filesystem::path& folder) {
  for (const auto& link : std::filesystem::directory_iterator("/proc/self/fd")) {
    std::error_code gone;
    if (std::filesystem::read_symlink(link, gone).parent_path() == std::filesystem::canonical(folder))
      return Descriptor(open(link.path().c_str(), O_RDWR));
  }
  return {};
}

}  // namespace tandem::test
