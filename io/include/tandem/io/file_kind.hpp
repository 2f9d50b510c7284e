#pragma once

#include <string_view>

namespace tandem {

/// What a file holds, and so which function opens it.
enum class FileKind { volume, points, mesh };

/// Returns the enumerator's own name, such as "volume".
std::string_view to_string(FileKind kind);

}  // namespace tandem
