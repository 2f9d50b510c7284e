#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <support/system.hpp>
#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/paths.hpp>

namespace tandem::test {

/// Puts a program called ffmpeg into `folder`, which copies the pixels to the video's file. With the fault
/// "fails-once", its first run exits with status 3. With "lacks-libx264", it refuses only if it is asked for
/// that encoder.
inline void put_stand_in_encoder(const std::filesystem::path& folder, std::string_view fault = {}) {
  std::filesystem::create_directories(folder);
  std::filesystem::copy_file(executable_directory() / (std::string("stand-in-encoder") + program_suffix),
                             folder / (std::string("ffmpeg") + program_suffix));
  write_file(folder / "encoder.fault", fault);
}

}  // namespace tandem::test
