#include <cmath>
#include <glm/common.hpp>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/scalars.hpp>
#include "pyramid/voxel_array.hpp"

namespace tandem::io {
namespace {

// Averages four rows of `width` texels into one of half the width. An odd last texel pairs with itself.
template <class T>
void average_rows(const std::array<const T*, 4>& rows, std::size_t width, T* out) {
  const auto [a, b, c, d] = rows;
  const auto mean = [&](std::size_t left, std::size_t right) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(
          (a[left] + a[right] + b[left] + b[right] + c[left] + c[right] + d[left] + d[right] + 4) / 8);
    } else {
      double sum = 0;
      double share = 0;
      for (const double value :
           {a[left], a[right], b[left], b[right], c[left], c[right], d[left], d[right]}) {
        sum += std::isnan(value) ? 0 : value / 8;
        share += std::isnan(value) ? 0 : 1.0 / 8;
      }
      return static_cast<T>(sum / share);
    }
  };
  for (std::size_t x = 0; x < width / 2; ++x) out[x] = mean(2 * x, 2 * x + 1);
  if (width % 2 == 1) out[width / 2] = mean(width - 1, width - 1);
}

template <class T>
void downsample_slice(const VoxelArray& fine, const VoxelArray& coarse, int z, const RowVisitor& visit) {
  const std::size_t width = fine.size.x;
  const int band = 2 * static_cast<int>(std::max<std::size_t>(128 * kib / (width * sizeof(T)), 1));
  const int slices = std::min(2, fine.size.z - 2 * z);
  std::array<std::vector<T>, 2> input;
  std::vector<T> output;
  for (int y = 0; y < fine.size.y; y += band) {
    const int rows = std::min(band, fine.size.y - y);
    for (int slice = 0; slice < slices; ++slice) {
      input[slice].resize(width * rows);
      const std::span<std::byte> texels = std::as_writable_bytes(std::span(input[slice]));
      fine.read_rows({0, y, 2 * z + slice}, fine.size.x, rows, texels.data());
      visit(y, 2 * z + slice, texels);
    }
    output.resize(static_cast<std::size_t>(coarse.size.x) * divide_up(rows, 2));
    for (int row = 0; row < rows; row += 2) {
      const std::size_t upper = row * width;
      const std::size_t lower = std::min(row + 1, rows - 1) * width;
      average_rows<T>(
          {&input[0][upper], &input[0][lower], &input[slices - 1][upper], &input[slices - 1][lower]}, width,
          &output[static_cast<std::size_t>(row / 2) * coarse.size.x]);
    }
    coarse.file->write(coarse.offset_of({0, y / 2, z}), std::as_bytes(std::span(output)));
  }
}

}  // namespace

void downsample(const VoxelArray& fine, const VoxelArray& coarse, const RowVisitor& visit) {
  with_texel(coarse.type, [&]<class T>(T) {
    run_in_parallel(coarse.size.z,
                    [&](std::size_t z) { downsample_slice<T>(fine, coarse, static_cast<int>(z), visit); });
  });
}

}  // namespace tandem::io
