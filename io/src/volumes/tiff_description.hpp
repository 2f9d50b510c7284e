#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <string>

#include "volumes/tiff_file.hpp"

namespace tandem::io {

/// What ImageJ, OME or tifffile says of a stack in the description of its first page.
struct TiffDescription {
  std::uint64_t depth = 1;
  std::uint64_t channels = 1;
  std::uint64_t frames = 1;
  /// The axes from the fastest to the slowest, as in "XYCZT".
  std::string order;
  /// How many slices follow the pixels of a lone page, as ImageJ writes stacks past 4 GiB, and tifffile can.
  std::uint64_t run_length = 1;
  glm::dvec3 spacing{1};

  std::uint64_t slice_count() const;
};

TiffDescription describe_stack(const TiffPage& first);

}  // namespace tandem::io
