#pragma once

#include <filesystem>

#include <tandem/core/bytes.hpp>

namespace tandem {

/// How the coarse levels of large volumes are cached.
struct PyramidOptions {
  /// The folder in which pyramids are built and kept. By default it is "volumes" in Tandem's cache folder.
  std::filesystem::path cache_directory;
  /// The most that all the kept pyramids may take together. Those that were used longest ago are removed
  /// first.
  Bytes cache_limit = 32 * gib;
  /// The pyramid of a volume that is smaller than this is not kept, because it is quick to build.
  Bytes least_cached = 256 * mib;
  /// Whether a kept pyramid also holds the full-size copy of a volume that has to be unpacked. Otherwise that
  /// copy has no name on disk, and vanishes however the program ends.
  bool keep_unpacked = false;
};

/// Removes the kept pyramids whose files have gone or changed, those that another version of Tandem wrote in
/// another layout, and those that a killed run left unfinished. Each Scan calls this when it starts.
void prune_pyramid_cache(const PyramidOptions& options = {});

}  // namespace tandem
