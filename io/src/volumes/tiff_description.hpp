#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <string>

#include <tandem/io/detail/stored_volume.hpp>
#include "volumes/tiff_file.hpp"

namespace tandem::io {

/// What ImageJ, OME or tifffile says of a stack in the description of its first page.
struct TiffDescription {
  Stack pages;
  /// How many slices follow the pixels of a lone page, as ImageJ writes stacks past 4 GiB, and tifffile can.
  std::uint64_t run_length = 1;
  glm::dvec3 spacing{1};
  std::string length_unit;
};

TiffDescription describe_stack(const TiffPage& first);

}  // namespace tandem::io
