#include "pyramid/block_bounds.hpp"

#include <algorithm>
#include <array>
#include <glm/common.hpp>

#include "pyramid/vectorized.hpp"
#include "pyramid/voxel_array.hpp"

namespace tandem::io {
namespace {

// Widens the bounds of each column. Taking four rows at once saves most of the stores.
template <class T>
void include_rows(const std::array<const T*, 4>& rows, std::span<T> lows, std::span<T> highs) {
  const auto [a, b, c, d] = rows;
  for (std::size_t x = 0; x < lows.size(); ++x) {
    T low = lows[x];
    T high = highs[x];
    for (const T value : {a[x], b[x], c[x], d[x]}) {
      low = lesser(value, low);
      high = greater(value, high);
    }
    lows[x] = low;
    highs[x] = high;
  }
}

}  // namespace

BlockBounds::BlockBounds(glm::ivec3 volume_size)
    : volume_size_(volume_size),
      block_size_(glm::max((volume_size + 31) / 32, 8)),
      counts_((volume_size + block_size_ - 1) / block_size_),
      bounds_(voxel_count(counts_)) {}

std::size_t BlockBounds::index_of(glm::ivec3 block) const {
  return (static_cast<std::size_t>(block.z) * counts_.y + block.y) * counts_.x + block.x;
}

void BlockBounds::add_rows(int y, int z, ScalarType type, std::span<const std::byte> texels) {
  with_texel(type, [&]<class T>(T) {
    add_typed_rows(y, z, std::span(reinterpret_cast<const T*>(texels.data()), texels.size() / sizeof(T)));
  });
}

// The rows of a block are first combined element by element, which vectorises. Only the resulting row is then
// reduced along x.
template <class T>
void BlockBounds::add_typed_rows(int y, int z, std::span<const T> texels) {
  const std::size_t width = volume_size_.x;
  std::vector<T> lows;
  std::vector<T> highs;
  while (!texels.empty()) {
    const glm::ivec3 first_block = glm::ivec3(0, y, z) / block_size_;
    using Limits = std::numeric_limits<T>;
    lows.assign(width, Limits::has_infinity ? Limits::infinity() : Limits::max());
    highs.assign(width, Limits::has_infinity ? -Limits::infinity() : Limits::lowest());
    const std::size_t rows = std::min<std::size_t>(texels.size() / width, block_size_.y - y % block_size_.y);
    for (std::size_t first = 0; first < rows; first += 4) {
      const auto row = [&](std::size_t i) { return &texels[std::min(first + i, rows - 1) * width]; };
      run_vectorized([&] { include_rows<T>({row(0), row(1), row(2), row(3)}, lows, highs); });
    }
    y += static_cast<int>(rows);
    texels = texels.subspan(rows * width);
    std::vector<ValueBounds> row_bounds(counts_.x);
    for (int block = 0; block < counts_.x; ++block) {
      const int begin = block * block_size_.x;
      const int end = std::min(begin + block_size_.x, volume_size_.x);
      T low = lows[begin];
      T high = highs[begin];
      for (int x = begin; x < end; ++x) {
        low = lesser(lows[x], low);
        high = greater(highs[x], high);
      }
      row_bounds[block] = {static_cast<double>(low), static_cast<double>(high)};
    }
    const std::scoped_lock lock(mutex_);
    for (std::size_t block = 0; block < row_bounds.size(); ++block)
      bounds_[index_of(first_block) + block].include(row_bounds[block]);
  }
}

ValueBounds BlockBounds::within(const VoxelBox& box) const {
  const glm::ivec3 first = glm::max(box.min, 0) / block_size_;
  const glm::ivec3 last = (glm::min(box.max, volume_size_) - 1) / block_size_;
  ValueBounds bounds;
  for (int z = first.z; z <= last.z; ++z) {
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) bounds.include(bounds_[index_of({x, y, z})]);
    }
  }
  return bounds;
}

}  // namespace tandem::io
