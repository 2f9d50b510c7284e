#include "pyramid/voxel_array.hpp"

#include <glm/common.hpp>

#include <tandem/io/detail/scalars.hpp>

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

// `from` and `to` are the same memory if the two types have the same size.
template <class T, class Texel>
void encode_texels(const std::byte* from, std::size_t count, std::span<const double> missing, std::byte* to) {
  if constexpr (!std::is_same_v<T, Texel> && (std::is_floating_point_v<Texel> || is_narrow_integer<T>)) {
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

void VoxelArray::read_numbers(const VoxelBox& box, std::span<std::byte> numbers) const {
  if (file) return read(box, numbers);
  const glm::ivec3 own_size = source->size(source_level);
  const VoxelBox within{glm::min(box.min, own_size - 1), glm::min(box.max, own_size)};
  if (within == box) return source->read({box, selection, source_level, cache_directory}, numbers);

  const std::size_t voxel_size = size_of(type);
  std::vector<std::byte> own(voxel_count(within.size()) * voxel_size);
  source->read({within, selection, source_level, cache_directory}, own);
  const glm::ivec3 extent = box.size();
  const std::size_t own_row_size = within.size().x * voxel_size;
  for (std::size_t row = 0; row < numbers.size() / (extent.x * voxel_size); ++row) {
    const glm::ivec3 first = glm::min(glm::ivec3(0, row % extent.y, row / extent.y), within.size() - 1);
    const std::byte* const from = &own[voxel_index(first, within.size()) * voxel_size];
    const std::span<std::byte> to = numbers.subspan(row * extent.x * voxel_size, extent.x * voxel_size);
    std::memcpy(to.data(), from, own_row_size);
    std::memcpy(to.last(voxel_size).data(), from + own_row_size - voxel_size, voxel_size);
  }
}

void VoxelArray::read_rows(glm::ivec3 first, int width, int rows, std::byte* texels) const {
  with_scalar(type, [&]<class T>(T) {
    with_texel(level_type(type, !missing.empty()), [&]<class Texel>(Texel) {
      // Numbers that need converting are read in bands, so that they are still in the processor's cache.
      const bool is_as_stored = std::is_same_v<T, Texel> && missing.empty();
      const int band =
          is_as_stored ? rows : static_cast<int>(std::max<Bytes>(128 * kib / (width * sizeof(T)), 1));
      std::vector<std::byte> numbers;
      for (int row = 0; row < rows; row += band) {
        const glm::ivec3 min = first + glm::ivec3(0, row, 0);
        const VoxelBox box{min, min + glm::ivec3(width, std::min(band, rows - row), 1)};
        const std::size_t count = voxel_count(box.size());
        std::byte* const to = texels + static_cast<std::size_t>(row) * width * sizeof(Texel);
        if constexpr (sizeof(T) == sizeof(Texel)) {
          read_numbers(box, {to, count * sizeof(T)});
          encode_texels<T, Texel>(to, count, missing, to);
        } else {
          numbers.resize(count * sizeof(T));
          read_numbers(box, numbers);
          encode_texels<T, Texel>(numbers.data(), count, missing, to);
        }
      }
    });
  });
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
