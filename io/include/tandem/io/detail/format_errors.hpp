#pragma once

// The errors for a file that cannot be read. Each takes its text as `fmt::format` does.

#include <filesystem>
#include <tandem/core/detail/make_error.hpp>

namespace tandem::io {

/// The message is the quoted path followed by `sentences`, which give the cause and what to do.
template <class... Args>
Error format_error(const std::filesystem::path& path, fmt::format_string<Args...> sentences, Args&&... args) {
  return make_error(ErrorCode::file_format, path.string(), "'{}' {}", path.string(),
                    fmt::format(sentences, std::forward<Args>(args)...));
}

/// The error for a file that ends early. `evidence` is a clause without a full stop.
template <class... Args>
Error cut_file(const std::filesystem::path& path, fmt::format_string<Args...> evidence, Args&&... args) {
  return format_error(path, "is cut short: {}. Copy or download it again.",
                      fmt::format(evidence, std::forward<Args>(args)...));
}

/// The error for a file that contradicts itself or its format. `evidence` is a clause without a full stop.
template <class... Args>
Error damaged_file(const std::filesystem::path& path, fmt::format_string<Args...> evidence, Args&&... args) {
  return format_error(path, "is damaged: {}. Mend it, or export it again.",
                      fmt::format(evidence, std::forward<Args>(args)...));
}

/// The error for a file that is past one of the limits in docs/formats.md. `excess` reads like "a header of
/// more than 4 MiB".
template <class... Args>
Error over_limit(const std::filesystem::path& path, fmt::format_string<Args...> excess, Args&&... args) {
  return format_error(path, "has {}, which is Tandem's limit. Export it within that.",
                      fmt::format(excess, std::forward<Args>(args)...));
}

inline Error no_points_error(const std::filesystem::path& path) {
  return format_error(path, "holds no points. Check that the export selected some.");
}

}  // namespace tandem::io
