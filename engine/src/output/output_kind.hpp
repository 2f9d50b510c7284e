#pragma once

#include <filesystem>
#include <string_view>

namespace tandem::engine {

enum class OutputKind { screenshot, video, report, timeline, uses, plots, npy, checkpoint };

/// Throws `usage` if writing an output of this kind to `path` would replace a file of another kind. The
/// file's first bytes decide, and an empty one may always be replaced.
void require_same_kind(const std::filesystem::path& path, OutputKind kind);
/// Does the same for a kind of file that starts with `signature`.
void require_signature(const std::filesystem::path& path, std::string_view signature, std::string_view kind);

}  // namespace tandem::engine
