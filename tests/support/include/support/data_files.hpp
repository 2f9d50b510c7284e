#pragma once

// Writers of small data files, made from each format's specification and sharing nothing with the readers.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace tandem::test {

template <class T>
std::string bytes_of(T value, std::endian order = std::endian::little) {
  std::string bytes(sizeof value, '\0');
  std::memcpy(bytes.data(), &value, sizeof value);
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return bytes;
}

/// `values`, each converted to T.
template <class T, class Values>
std::string packed(const Values& values, std::endian order = std::endian::little) {
  std::string bytes;
  for (const auto value : values) bytes += bytes_of(static_cast<T>(value), order);
  return bytes;
}

template <class T>
void put(std::string& bytes, std::size_t offset, T value, std::endian order = std::endian::little) {
  bytes.replace(offset, sizeof value, bytes_of(value, order));
}

inline std::string npy_file(std::string_view type, std::string_view shape, std::string_view data,
                            bool fortran_order = false, char version = 1) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", type,
                                         fortran_order ? "True" : "False", shape);
  return std::string("\x93NUMPY") + version + '\0' +
         (version == 1 ? bytes_of(static_cast<std::uint16_t>(header.size()))
                       : bytes_of(static_cast<std::uint32_t>(header.size()))) +
         header + std::string(data);
}

struct LasPoint {
  std::array<std::int32_t, 3> centimetres{};
  std::array<std::uint16_t, 3> color{};
  std::uint16_t intensity = 0;
  std::uint8_t classification = 0;
};

struct LasOptions {
  std::uint8_t minor_version = 2;
  std::uint8_t format = 2;
  std::size_t extra_bytes = 0;
  std::size_t gap = 0;
};

/// Positions are relative to (500000, 5000000, 0).
inline std::string las_file(const std::vector<LasPoint>& points, const LasOptions& options = {}) {
  constexpr std::array<std::size_t, 11> lengths = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
  constexpr std::array<std::size_t, 11> color_offsets = {0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};
  const std::size_t header_size = options.minor_version == 4 ? 375 : options.minor_version == 3 ? 235 : 227;
  const std::size_t length = lengths.at(options.format) + options.extra_bytes;
  const std::size_t color_offset = color_offsets.at(options.format);
  std::string bytes = "LASF" + std::string(header_size + options.gap - 4, '\0');
  bytes[24] = 1;
  put(bytes, 25, options.minor_version);
  put(bytes, 94, static_cast<std::uint16_t>(header_size));
  put(bytes, 96, static_cast<std::uint32_t>(bytes.size()));
  put(bytes, 104, options.format);
  put(bytes, 105, static_cast<std::uint16_t>(length));
  if (options.format < 6) put(bytes, 107, static_cast<std::uint32_t>(points.size()));
  if (options.minor_version == 4) put(bytes, 247, std::uint64_t{points.size()});
  bytes.replace(131, 48, packed<double>(std::array{0.01, 0.01, 0.01, 500000.0, 5000000.0, 0.0}));
  for (const LasPoint& point : points) {
    std::string record(length, '\xE0');
    record.replace(0, 12, packed<std::int32_t>(point.centimetres));
    put(record, 12, point.intensity);
    if (options.format < 6) record[15] = static_cast<char>(point.classification | 0xE0);
    if (options.format >= 6) put(record, 16, point.classification);
    if (color_offset != 0) record.replace(color_offset, 6, packed<std::uint16_t>(point.color));
    bytes += record;
  }
  return bytes;
}

}  // namespace tandem::test
