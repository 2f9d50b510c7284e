#include "pyramid/voxel_array.hpp"

#include "common/scalars.hpp"

namespace tandem::io {
namespace {

template <class T>
constexpr bool is_narrow_integer = std::is_integral_v<T> && sizeof(T) <= 2;

ScalarType level_type(ScalarType stored, bool declares_missing) {
  return with_scalar(stored, [&]<class T>(T) {
    if (is_narrow_integer<T> && !declares_missing)
      return sizeof(T) == 1 ? ScalarType::uint8 : ScalarType::uint16;
    return sizeof(T) <= 2 || std::is_same_v<T, float> ? ScalarType::float32 : ScalarType::float64;
  });
}

// `from` and `to` may be the same memory, if the types have one size.
template <class T, class Texel>
void encode_texels(const std::byte* from, std::size_t count, std::span<const double> missing, std::byte* to) {
  if constexpr (std::is_same_v<T, Texel>) {
    if (from != to) std::memcpy(to, from, count * sizeof(T));
  } else if constexpr (std::is_floating_point_v<Texel> || is_narrow_integer<T>) {
    for (std::size_t i = 0; i < count; ++i) {
      const T value = load<T>(from + i * sizeof(T));
      Texel texel{};
      if constexpr (std::is_integral_v<Texel>) {
        texel = static_cast<Texel>(value - std::numeric_limits<T>::min());
      } else {
        texel = static_cast<Texel>(value);
      }
      std::memcpy(to + i * sizeof texel, &texel, sizeof texel);
    }
  }
  for (const double mark : missing) {
    for (std::size_t i = 0; i < count; ++i) {
      auto texel = load<Texel>(to + i * sizeof(Texel));
      texel = texel == static_cast<Texel>(mark) ? std::numeric_limits<Texel>::quiet_NaN() : texel;
      std::memcpy(to + i * sizeof texel, &texel, sizeof texel);
    }
  }
}

}  // namespace

TexelCoding level_coding(const VolumeInfo& info) {
  const ScalarType type = level_type(info.type, !info.missing.empty());
  const double shift = type == ScalarType::uint8 && info.type == ScalarType::int8     ? -128
                       : type == ScalarType::uint16 && info.type == ScalarType::int16 ? -32768
                                                                                      : 0;
  return {type, info.slope, info.intercept + info.slope * shift};
}

void VoxelArray::read_rows(glm::ivec3 first, int width, int rows, std::byte* texels) const {
  const ScalarType texel_type = level_type(type, !missing.empty());
  const std::size_t texel_size = size_of(texel_type);
  const auto encode = [&](std::span<std::byte> values, std::byte* to) {
    to_native_order(values, type, order);
    with_scalar(type, [&]<class T>(T) {
      with_texel(texel_type, [&]<class Texel>(Texel) {
        encode_texels<T, Texel>(values.data(), values.size() / sizeof(T), missing, to);
      });
    });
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

void VoxelArray::read_floats(glm::ivec3 first, int width, int rows, const TexelCoding& from,
                             const TexelCoding& to, std::byte* floats) const {
  with_texel(from.type, [&]<class T>(T) {
    // A band this small is narrowed while it is still in the processor's cache.
    const int band = static_cast<int>(std::max<Bytes>(128 * kib / (width * sizeof(T)), 1));
    std::vector<T> numbers;
    for (int row = 0; row < rows; row += band) {
      const int count = std::min(band, rows - row);
      numbers.resize(static_cast<std::size_t>(count) * width);
      read_rows(first + glm::ivec3(0, row, 0), width, count, reinterpret_cast<std::byte*>(numbers.data()));
      narrow_to_floats<T>(numbers, from, to, floats + static_cast<std::size_t>(row) * width * sizeof(float));
    }
  });
}

}  // namespace tandem::io
