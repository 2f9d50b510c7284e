#pragma once

// Writers of MRC, VTK XML and PCD files, made from each format's specification. Link TIFF::TIFF and
// ZLIB::ZLIB.

#include <functional>

#include <support/volume_files.hpp>

namespace tandem::test {

/// Of type uint16, in a cell that makes each voxel 2 by 3 by 4.
inline std::string mrc_header(const Voxels& voxels, std::endian order = std::endian::little) {
  std::string bytes(1024, '\0');
  bytes.replace(
      0, 40,
      packed<std::int32_t>(std::array{voxels.nx, voxels.ny, voxels.nz, 6, 0, 0, 0, 10, 10, 10}, order));
  bytes.replace(40, 24, packed<float>(std::array{20, 30, 40, 90, 90, 90}, order));
  bytes.replace(64, 12, packed<std::int32_t>(std::array{1, 2, 3}, order));
  return bytes.replace(208, 4, "MAP ");
}

inline std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < 3; ++i)
      group = group << 8 | (i < count ? static_cast<unsigned char>(bytes[at + i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i) text += i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

struct VtiOptions {
  bool is_appended = false;
  bool is_raw = false;
  bool has_wide_header = false;
  std::endian order = std::endian::little;
  /// "ZLib", "LZ4" or "LZMA", with the function that packs a block so.
  std::string compressor;
  std::function<std::string(const std::string&)> pack = [](const std::string& block) {
    return deflated(block, false);
  };
  std::size_t block_size = 50;
};

/// An image whose one array, "level", has the type uint16.
inline std::string vti_file(const Voxels& voxels, const VtiOptions& options = {}) {
  std::string data = packed<std::uint16_t>(voxels.values, options.order);
  std::vector<std::size_t> sizes = {data.size()};
  if (!options.compressor.empty()) {
    sizes = {(data.size() + options.block_size - 1) / options.block_size, options.block_size,
             data.size() % options.block_size};
    std::string blocks;
    for (std::size_t at = 0; at < data.size(); at += options.block_size) {
      const std::string block = options.pack(data.substr(at, options.block_size));
      sizes.push_back(block.size());
      blocks += block;
    }
    data = blocks;
  }
  const std::string header = options.has_wide_header ? packed<std::uint64_t>(sizes, options.order)
                                                     : packed<std::uint32_t>(sizes, options.order);
  const std::string encoded = options.is_raw               ? header + data
                              : options.compressor.empty() ? base64(header + data)
                                                           : base64(header) + base64(data);
  return fmt::format(
      "<?xml version='1.0'?>\n<!-- a > b -->\n<VTKFile type='ImageData' byte_order='{0}Endian' "
      "header_type='UInt{1}' {2}>\n"
      "<ImageData WholeExtent='{3}' Spacing='2 3 4'><Piece Extent='{3}'><PointData>\n"
      "<DataArray type='UInt16' Name='level' {4}</PointData></Piece></ImageData>\n{5}</VTKFile>\n",
      options.order == std::endian::big ? "Big" : "Little", options.has_wide_header ? 64 : 32,
      options.compressor.empty() ? "" : fmt::format("compressor='vtk{}DataCompressor'", options.compressor),
      fmt::format("0 {} 0 {} 0 {}", voxels.nx - 1, voxels.ny - 1, voxels.nz - 1),
      options.is_appended ? "format='appended' offset='4'/>"
                          : fmt::format("format='binary'>\n {}\n</DataArray>", encoded),
      options.is_appended ? fmt::format("<AppendedData encoding='{}'>\n _AAAA{}\n</AppendedData>",
                                        options.is_raw ? "raw" : "base64", encoded)
                          : "");
}

/// Each point has two normals' values, x, y and z as floats, and a packed colour.
inline std::string pcd_header(std::size_t count, std::string_view form, char color_type = 'U') {
  return fmt::format(
      "# .PCD v0.7\nVERSION 0.7\nFIELDS normal x y z rgb\nSIZE 2 4 4 4 4\nTYPE I F F F {2}\nCOUNT 2 1 1 1 "
      "1\nWIDTH {0}\n"
      "HEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS {0}\nDATA {1}\n",
      count, form, color_type);
}

}  // namespace tandem::test
