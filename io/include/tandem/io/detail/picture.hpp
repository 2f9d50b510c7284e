#pragma once

#include <filesystem>
#include <string>

#include <tandem/io/picture.hpp>

namespace tandem {

/// Returns the bytes of an sRGB PNG, which has an alpha channel only if some pixel needs one. Equal pictures
/// give equal bytes. `path` is only for error messages.
std::string encode_png(const std::filesystem::path& path, const Picture& picture);

/// Throws `invalid_argument`, naming `path`, unless the picture has pixels, and as many as its size says.
void check_picture(const std::filesystem::path& path, const Picture& picture);

}  // namespace tandem
