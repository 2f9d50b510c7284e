#pragma once

#include <tandem/io/detail/file.hpp>
#include <tandem/io/pyramid_options.hpp>

namespace tandem::io {

/// The folder in which pyramids are built and kept.
std::filesystem::path cache_folder(const PyramidOptions& options);

/// Creates a file in `folder` that has no name. Its first `size` bytes are reserved. Throws if the folder is
/// unwritable or has no room for them, with a message that also counts the bytes that the caller needs
/// `beside` them.
SharedFile create_unnamed(const std::filesystem::path& folder, Bytes size, Bytes beside = 0);

/// The error for a folder that cannot take `size` bytes.
Error no_room_error(const std::filesystem::path& folder, Bytes size, std::error_code cause);

}  // namespace tandem::io
