#include "scan/glance.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include <tandem/core/bytes.hpp>

Glance glance_at(const tandem::VolumeSource& source, tandem::VolumeSelection selection) {
  constexpr std::size_t enough_voxels = 100'000;
  constexpr tandem::Bytes most_read = 64 * tandem::mib;
  const tandem::VolumeInfo& info = source.info();
  const std::size_t value_size = size_of(info.type);
  const int band_height = std::max(static_cast<int>(tandem::mib / value_size / info.size.x), 1);
  std::vector<std::byte> first;
  std::vector<std::byte> band;
  // Of the voxels that differ from the first, which is usually background, and of those that equal the one
  // before.
  std::size_t others = 0;
  std::size_t repeats = 0;
  tandem::Bytes bytes_read = 0;
  const auto goes_on = [&] { return others < enough_voxels && bytes_read <= most_read; };
  for (int slice = 0; slice < info.size.z && goes_on(); ++slice) {
    // The middle is the likeliest place for matter.
    const int z = info.is_sequential ? slice : (slice + info.size.z / 2) % info.size.z;
    for (int y = 0; y < info.size.y && goes_on(); y += band_height) {
      const int rows = std::min(band_height, info.size.y - y);
      band.resize(value_size * info.size.x * rows);
      source.read({{{0, y, z}, {info.size.x, y + rows, z + 1}}, selection}, band);
      bytes_read += band.size();
      if (first.empty()) first.assign(band.data(), band.data() + value_size);
      for (std::size_t at = 0; at < band.size(); at += value_size) {
        if (std::memcmp(&band[at], first.data(), value_size) == 0) continue;
        ++others;
        if (at > 0 && std::memcmp(&band[at], &band[at - value_size], value_size) == 0) ++repeats;
      }
    }
  }
  const bool is_whole = info.type < tandem::ScalarType::float16 && info.slope == 1;
  return {.is_constant = others == 0 && goes_on(), .looks_like_labels = is_whole && repeats * 3 > others * 2};
}
