#include <tandem/engine/options.hpp>

namespace tandem {

// This is alone in its object file, so the linker takes it only if `tandem_ship` has not defined another.
std::span<const EmbeddedFile> shipped_files() { return {}; }

}  // namespace tandem
