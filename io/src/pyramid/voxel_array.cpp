#include "pyramid/voxel_array.hpp"

#include <cmath>

#include "common/scalars.hpp"

namespace tandem::io {
namespace {

template <class T>
constexpr bool is_narrow_integer = std::is_integral_v<T> && sizeof(T) <= 2;

// `from` and `to` may be the same memory.
template <class T>
void encode_texels(const std::byte* from, std::size_t count, std::byte* to) {
  if (is_narrow_integer<T> && std::is_unsigned_v<T>) {
    if (from != to) std::memcpy(to, from, count * sizeof(T));
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    const T value = load<T>(from + i * sizeof(T));
    if constexpr (is_narrow_integer<T>) {
      const auto texel = static_cast<std::make_unsigned_t<T>>(value - std::numeric_limits<T>::min());
      std::memcpy(to + i * sizeof texel, &texel, sizeof texel);
    } else {
      const auto number = static_cast<float>(value);
      const float texel = number + number * 0;  // Infinity times zero is NaN.
      std::memcpy(to + i * sizeof texel, &texel, sizeof texel);
    }
  }
}

}  // namespace

TexelCoding texel_coding(const VolumeInfo& info) {
  return with_scalar(info.type, [&]<class T>(T) -> TexelCoding {
    if constexpr (is_narrow_integer<T>) {
      return {sizeof(T) == 1 ? ScalarType::uint8 : ScalarType::uint16, info.slope,
              info.intercept + info.slope * std::numeric_limits<T>::min()};
    } else {
      return {ScalarType::float32, info.slope, info.intercept};
    }
  });
}

void VoxelArray::read_rows(glm::ivec3 first, int width, int rows, std::byte* texels) const {
  const std::size_t texel_size = size_of(texel_coding({.type = type}).type);
  const auto encode = [&](std::span<std::byte> values, std::byte* to) {
    to_native_order(values, type, order);
    with_scalar(type, [&]<class T>(T) { encode_texels<T>(values.data(), values.size() / sizeof(T), to); });
  };
  const Bytes pitch = size.x * size_of(type);
  const Bytes row_size = width * size_of(type);
  if (row_size == pitch && texel_size == size_of(type)) {
    file->read(offset_of(first), {texels, rows * pitch});
    return encode({texels, rows * pitch}, texels);
  }
  // Reading through a short gap between rows costs less than another system call.
  const int rows_at_once =
      pitch - row_size > 2 * kib ? 1 : static_cast<int>(std::max<Bytes>(128 * kib / pitch, 1));
  std::vector<std::byte> block;
  for (int row = 0; row < rows; row += rows_at_once) {
    const int count = std::min(rows_at_once, rows - row);
    block.resize((count - 1) * pitch + row_size);
    file->read(offset_of(first + glm::ivec3(0, row, 0)), block);
    for (int i = 0; i < count; ++i) {
      encode({&block[i * pitch], row_size}, texels + static_cast<std::size_t>(row + i) * width * texel_size);
    }
  }
}

}  // namespace tandem::io
