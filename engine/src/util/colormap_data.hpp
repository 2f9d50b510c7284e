#pragma once

#include <array>
#include <cstdint>

namespace tandem::engine {

/// Evenly spaced colours, each as 0xRRGGBB.
using ColormapEntries = std::array<std::uint32_t, 256>;

/// The built-in maps, in the order of `colormap_names`. They can be read during static initialisation.
extern const std::array<ColormapEntries, 8> built_in_entries;

}  // namespace tandem::engine
