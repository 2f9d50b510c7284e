#pragma once

#include <tandem/engine/app.hpp>
#include <tandem/io/file_kind.hpp>

namespace tandem::viewer {

/// Reads all of the argument "file", prints what it holds as JSON, and prints its notes on standard error. It
/// prints nothing if the program is told to stop first.
void describe(App& app, FileKind kind);

}  // namespace tandem::viewer
