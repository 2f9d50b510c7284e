#pragma once

#include <tandem/io/detail/file.hpp>
#include <tandem/io/pyramid_options.hpp>

namespace tandem::io {

/// The folder in which pyramids are built and kept.
std::filesystem::path cache_folder(const PyramidOptions& options);

/// Creates a file in `folder` that has no name. Throws if that is unwritable or has no room for `size` bytes.
SharedFile create_unnamed(const std::filesystem::path& folder, Bytes size);

}  // namespace tandem::io
