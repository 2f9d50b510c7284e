#pragma once

#include <filesystem>

#include <tandem/core/bytes.hpp>

namespace tandem {

/// How the coarse levels of large volumes are cached.
struct PyramidOptions {
  /// Where pyramids are built and kept. By default "volumes" in the cache folder.
  std::filesystem::path cache_directory;
  /// What all the kept pyramids may take together. Those used longest ago make way.
  Bytes cache_limit = 32 * gib;
  /// The pyramid of a smaller volume is quick to build, and is not kept.
  Bytes least_cached = 256 * mib;
  /// Whether a kept pyramid also holds the full-size copy of a volume that has to be unpacked. Otherwise that
  /// copy has no name on disk, and vanishes however the program ends.
  bool keep_unpacked = false;
};

/// Removes the kept pyramids whose files have gone or changed, those that another version of Tandem laid
/// out, and those that a killed run was building. Each Scan does so when it starts.
void prune_pyramid_cache(const PyramidOptions& options = {});

}  // namespace tandem
