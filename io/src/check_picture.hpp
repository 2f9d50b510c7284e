#pragma once

#include <tandem/io/detail/picture.hpp>

namespace tandem::io {

/// Throws `invalid_argument`, naming `path`, unless the picture has pixels, and as many as its size says.
void check_picture(const std::filesystem::path& path, const Picture& picture);

}  // namespace tandem::io
