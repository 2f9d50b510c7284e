#pragma once

#include <filesystem>

namespace tandem::engine {

enum class OutputKind { screenshot, video, report, timeline, uses, plots, npy, checkpoint };

/// Throws `usage` if writing an output of this kind to `path` would replace a file of another kind. The
/// file's first bytes decide, and an empty one may always be replaced.
void require_same_kind(const std::filesystem::path& path, OutputKind kind);

}  // namespace tandem::engine
