#pragma once

// This takes the place of the header for Linux, which says what each name means.

#include <cstddef>
#include <filesystem>

#include <tandem/core/detail/descriptor.hpp>

namespace tandem::test {

inline constexpr const char* program_suffix = ".exe";
inline constexpr char path_list_separator = ';';
inline constexpr const char* forbidden_in_names = "/\\<>:\"|?*\n";
inline constexpr const char* temporary_folder_variable = "TMP";
inline constexpr const char* window_system_name = "WGL";
inline constexpr const char* sdl_video_driver = "windows";
inline constexpr const char* headless_window_system_name = "WGL";
inline constexpr const char* advised_driver = "graphics driver";

std::ptrdiff_t count_open_files();

Descriptor reopen_file_in(const std::filesystem::path& folder);

}  // namespace tandem::test
