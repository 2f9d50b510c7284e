#pragma once

namespace tandem::viewer {

/// The viewer's programs. `view` opens any file, and each of the others one kind.
enum class Entry { view, volume, points };

/// Does the whole job of `main`.
int run_program(Entry entry, int argc, const char* const* argv);

}  // namespace tandem::viewer
