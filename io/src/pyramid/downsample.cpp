#include <cmath>
#include <glm/common.hpp>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/scalars.hpp>
#include "pyramid/vectorized.hpp"
#include "pyramid/voxel_array.hpp"

namespace tandem::io {
namespace {

// The arithmetic on integers stays as narrow as the texels and has no branches, so that it vectorises well.
template <class T>
T gap_between(T a, T b) {
  return greater(a, b) - lesser(b, a);
}

template <class T>
T choose(bool condition, T if_true, T if_false) {
  if constexpr (std::is_integral_v<T>) {
    const T mask = -static_cast<T>(condition);
    return (if_true & mask) | (if_false & ~mask);
  } else {
    return condition ? if_true : if_false;
  }
}

// Reduces four rows of `width` texels to one of half the width. An odd last texel pairs with itself.
template <class T>
void reduce_rows(const std::array<const T*, 4>& rows, std::size_t width, Contrast contrast, T* out) {
  using Number = std::conditional_t<std::is_integral_v<T>, T, double>;
  using Limits = std::numeric_limits<Number>;
  const auto to_number = [](double value) {
    return static_cast<Number>(std::clamp<double>(value, Limits::lowest(), Limits::max()));
  };
  const Number background = to_number(contrast.background);
  const Number least = to_number(contrast.least);
  const auto reduce = [=, a = rows[0], b = rows[1], c = rows[2], d = rows[3]](std::size_t left,
                                                                              std::size_t right) {
    std::conditional_t<std::is_integral_v<T>, unsigned, double> sum = 0;
    Number low = std::numeric_limits<T>::max();
    Number high = std::numeric_limits<T>::lowest();
    [[maybe_unused]] double share = 0;
    for (const Number value : {a[left], a[right], b[left], b[right], c[left], c[right], d[left], d[right]}) {
      low = lesser(value, low);
      high = greater(value, high);
      if constexpr (std::is_integral_v<T>) {
        sum += value;
      } else {
        sum += std::isnan(value) ? 0 : value / 8;
        share += std::isnan(value) ? 0 : 1.0 / 8;
      }
    }
    Number mean = 0;
    if constexpr (std::is_integral_v<T>) {
      mean = static_cast<T>((sum + 4) / 8);
    } else {
      mean = sum / share;
    }
    const Number above = gap_between(high, background);
    const Number below = gap_between(low, background);
    const Number excess = greater(above, below) - gap_between(mean, background);
    return static_cast<T>(choose(excess > least, choose(above >= below, high, low), mean));
  };
  for (std::size_t x = 0; x < width / 2; ++x) out[x] = reduce(2 * x, 2 * x + 1);
  if (width % 2 == 1) out[width / 2] = reduce(width - 1, width - 1);
}

template <class T>
void downsample_slice(const VoxelArray& fine, const VoxelArray& coarse, int z, Contrast contrast,
                      const RowVisitor& visit) {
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
      run_vectorized([&] {
        reduce_rows<T>(
            {&input[0][upper], &input[0][lower], &input[slices - 1][upper], &input[slices - 1][lower]}, width,
            contrast, &output[static_cast<std::size_t>(row / 2) * coarse.size.x]);
      });
    }
    coarse.file->write(coarse.offset_of({0, y / 2, z}), std::as_bytes(std::span(output)));
  }
}

}  // namespace

Contrast contrast_of(const Histogram& values, const TexelCoding& coding) {
  if (values.bulk().empty()) return {};
  return {(values.quantile(0.5) - coding.offset) / coding.scale,
          (values.bulk().max - values.bulk().min) / std::abs(coding.scale) / 8};
}

void downsample(const VoxelArray& fine, const VoxelArray& coarse, Contrast contrast,
                const RowVisitor& visit) {
  with_texel(coarse.type, [&]<class T>(T) {
    run_in_parallel(coarse.size.z, [&](std::size_t z) {
      downsample_slice<T>(fine, coarse, static_cast<int>(z), contrast, visit);
    });
  });
}

}  // namespace tandem::io
