#include <cmath>
#include <glm/common.hpp>

#include <tandem/core/detail/parallel.hpp>

#include "pyramid/voxel_array.hpp"

namespace tandem {
namespace io {
namespace {

template <class T>
void fill_preview(const VoxelArray& voxels, const TexelCoding& coding, int slices,
                  const std::function<void()>& before_row, VolumePreview& preview) {
  const auto voxel_of = [&](glm::ivec3 texel) {
    return glm::min(texel * preview.stride + preview.stride / 2, voxels.size - 1);
  };
  int depth = 0;
  while (depth < preview.size.z && voxel_of({0, 0, depth}).z < slices) ++depth;
  run_in_parallel(depth, [&](std::size_t z) {
    std::vector<T> row(voxels.size.x);
    double* out = &preview.values[z * preview.size.x * preview.size.y];
    for (int y = 0; y < preview.size.y; ++y) {
      before_row();
      const glm::ivec3 voxel = voxel_of({0, y, z});
      voxels.read_rows({0, voxel.y, voxel.z}, voxels.size.x, 1, reinterpret_cast<std::byte*>(row.data()));
      for (int x = 0; x < preview.size.x; ++x)
        *out++ = row[voxel_of({x, 0, 0}).x] * coding.scale + coding.offset;
    }
  });
}

}  // namespace

VolumePreview sample_preview(const VoxelArray& voxels, const TexelCoding& coding, int slices,
                             ValueBounds known, const std::function<void()>& before_row) {
  constexpr int longest_side = 96;
  VolumePreview preview{.stride = (voxels.size + longest_side - 1) / longest_side};
  preview.size = (voxels.size + preview.stride - 1) / preview.stride;
  preview.values.assign(voxel_count(preview.size), std::numeric_limits<double>::quiet_NaN());
  with_texel(coding.type, [&]<class T>(T) { fill_preview<T>(voxels, coding, slices, before_row, preview); });

  std::vector<double> counted = preview.values;
  // A sample can miss a small feature altogether, and would then make the volume seem constant.
  if (preview.stride != glm::ivec3(1)) counted.insert(counted.end(), {known.min, known.max});
  const bool is_stepped = size_of(voxels.type) <= 2 && voxels.type != ScalarType::float16;
  preview.histogram = Histogram(std::move(counted), is_stepped ? std::abs(coding.scale) : 0);
  return preview;
}

}  // namespace io

void VolumePreview::read(const VoxelBox& box, const TexelCoding& coding, std::span<std::byte> texels) const {
  const glm::ivec3 extent = box.size();
  std::byte* out = texels.data();
  for (int i = 0; i < extent.y * extent.z; ++i) {
    const glm::ivec3 at = box.min + glm::ivec3(0, i % extent.y, i / extent.y);
    const auto row = std::span(values).subspan((at.z * size.y + at.y) * size.x + at.x, extent.x);
    io::with_texel(coding.type, [&]<class T>(T) {
      if constexpr (std::is_integral_v<T>) {
        // Integers have no NaN, so the least value stands in for voxels that have not been read yet.
        const double unread = histogram.bounds().empty() ? coding.offset : histogram.bounds().min;
        for (std::size_t x = 0; x < row.size(); ++x) {
          const auto texel = static_cast<T>(
              std::lround(((std::isnan(row[x]) ? unread : row[x]) - coding.offset) / coding.scale));
          std::memcpy(out + x * sizeof texel, &texel, sizeof texel);
        }
      } else {
        io::narrow_to_floats(row, {}, coding, out);
      }
    });
    out += row.size() * size_of(coding.type);
  }
}

}  // namespace tandem
