#pragma once

#include <filesystem>
#include <string_view>

#include <tandem/core/error.hpp>

namespace tandem::io {

/// "'PATH' " followed by `sentences`, which give the cause and what to do.
Error format_error(const std::filesystem::path& path, std::string_view sentences);

/// For a file that ends early; `evidence` is a clause without a full stop.
Error cut_file(const std::filesystem::path& path, std::string_view evidence);

/// For a file that contradicts itself or its format; `evidence` is a clause without a full stop.
Error damaged_file(const std::filesystem::path& path, std::string_view evidence);

/// For a file past one of the limits in docs/formats.md; `excess` reads like "a header of more than 4 MiB".
Error over_limit(const std::filesystem::path& path, std::string_view excess);

}  // namespace tandem::io
