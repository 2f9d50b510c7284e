#pragma once

// One asymmetric volume, written in each format from its specification. Link TIFF::TIFF and ZLIB::ZLIB.

#include <tiffio.h>
#include <zlib.h>

#include <support/data_files.hpp>
#include <support/scratch.hpp>

namespace tandem::test {

struct Voxels {
  int nx;
  int ny;
  int nz;
  std::vector<int> values;  ///< x fastest.
};

/// gzip, or zlib if `gzip` is false.
inline std::string deflated(std::string bytes, bool gzip = true) {
  z_stream state{};
  deflateInit2(&state, 1, Z_DEFLATED, gzip ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
  std::string result(deflateBound(&state, bytes.size()), '\0');
  state.next_in = reinterpret_cast<Bytef*>(bytes.data());
  state.avail_in = static_cast<uInt>(bytes.size());
  state.next_out = reinterpret_cast<Bytef*>(result.data());
  state.avail_out = static_cast<uInt>(result.size());
  deflate(&state, Z_FINISH);
  result.resize(state.total_out);
  deflateEnd(&state);
  return result;
}

/// `fields` end with a line ending.
inline std::string nrrd_header(const Voxels& voxels, std::string_view fields) {
  return fmt::format("NRRD0005\n# a comment\ndimension: 3\nsizes: {} {} {}\nkey:=a: b\n{}", voxels.nx,
                     voxels.ny, voxels.nz, fields);
}

inline std::string meta_header(const Voxels& voxels, std::string_view fields) {
  return fmt::format("NDims = 3\r\nDimSize = {} {} {}\r\nElementType = MET_USHORT\r\n{}\r\n", voxels.nx,
                     voxels.ny, voxels.nz, fields);
}

/// Of type uint16, with the data straight after it.
inline std::string nifti1_header(const Voxels& voxels, std::endian order = std::endian::little) {
  std::string bytes(352, '\0');
  put(bytes, 0, std::int32_t{348}, order);
  bytes.replace(40, 16,
                packed<std::int16_t>(std::array{3, voxels.nx, voxels.ny, voxels.nz, 0, 0, 0, 0}, order));
  bytes.replace(70, 4, packed<std::int16_t>(std::array{512, 16}, order));
  bytes.replace(76, 16, packed<float>(std::array{1, 1, 1, 1}, order));
  put(bytes, 108, 352.0F, order);
  return bytes.replace(344, 3, "n+1");
}

inline std::string nifti2_header(const Voxels& voxels, int frames) {
  std::string bytes(560, '\0');
  put(bytes, 0, std::int32_t{540});
  bytes.replace(4, 8, std::string("n+2\0\r\n\x1A\n", 8));
  bytes.replace(12, 4, packed<std::int16_t>(std::array{512, 16}));
  bytes.replace(16, 40, packed<std::int64_t>(std::array{4, voxels.nx, voxels.ny, voxels.nz, frames}));
  put(bytes, 168, std::int64_t{560});
  return bytes;
}

struct TiffOptions {
  const char* mode = "w";
  int compression = COMPRESSION_NONE;
  bool tiled = false;
  std::string description;
  /// The text of GDAL's tag for the missing value, if it is not empty.
  std::string no_data;
};

/// Writes slices of type uint16 as pages. A tiled one must be at most 16 high.
inline std::filesystem::path write_tiff(const std::filesystem::path& path, const Voxels& voxels,
                                        const std::vector<int>& slices, const TiffOptions& options = {}) {
  std::filesystem::create_directories(path.parent_path());
  TIFF* const file = TIFFOpen(path.string().c_str(), options.mode);
  for (const int z : slices) {
    TIFFSetField(file, TIFFTAG_IMAGEWIDTH, voxels.nx);
    TIFFSetField(file, TIFFTAG_IMAGELENGTH, voxels.ny);
    TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, 16);
    TIFFSetField(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(file, TIFFTAG_COMPRESSION, options.compression);
    TIFFSetField(file, TIFFTAG_XRESOLUTION, 4.0);
    TIFFSetField(file, TIFFTAG_YRESOLUTION, 2.0);
    TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, options.description.c_str());
    if (!options.no_data.empty()) {
      static std::string name = "GDALNoDataValue";
      const TIFFFieldInfo field{TIFFTAG_GDAL_NODATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()};
      TIFFMergeFieldInfo(file, &field, 1);
      TIFFSetField(file, TIFFTAG_GDAL_NODATA, options.no_data.c_str());
    }
    const int width = options.tiled ? 16 : voxels.nx;
    if (options.tiled) {
      TIFFSetField(file, TIFFTAG_TILEWIDTH, 16);
      TIFFSetField(file, TIFFTAG_TILELENGTH, 16);
    }
    for (int left = 0; left < voxels.nx; left += width) {
      std::vector<std::uint16_t> block(width * (options.tiled ? 16 : voxels.ny));
      for (int y = 0; y < voxels.ny; ++y) {
        std::copy_n(&voxels.values.at((z * voxels.ny + y) * voxels.nx + left),
                    std::min(width, voxels.nx - left), &block.at(y * width));
      }
      (options.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file, left / width, block.data(),
                                                                     std::ssize(block) * 2);
    }
    TIFFWriteDirectory(file);
  }
  TIFFClose(file);
  return path;
}

/// The same voxels in every format and most of their forms. None of the files says how it lies in space.
inline std::vector<std::filesystem::path> write_in_every_format(const Scratch& scratch,
                                                                const Voxels& voxels) {
  const std::string little = packed<std::uint16_t>(voxels.values);
  const std::string big = packed<std::uint16_t>(voxels.values, std::endian::big);
  std::string text;
  std::string hex;
  for (const int value : voxels.values) {
    text += fmt::format("{}{}", value, value % 3 == 0 ? "\r\n" : " ");
    hex += fmt::format("{:04x}{}", value, value % 3 == 0 ? "\n" : "");
  }
  std::vector<int> slices;
  std::vector<int> doubled;
  std::string list;
  const std::size_t slice_size = little.size() / voxels.nz;
  for (int z = 0; z < voxels.nz; ++z) {
    slices.push_back(z);
    doubled.insert(doubled.end(), {z, 0});
    list += scratch.write(fmt::format("s{:03}.bin", z + 1), little.substr(z * slice_size, slice_size))
                .filename()
                .string() +
            "\n";
    write_tiff(scratch / fmt::format("stack/{}lice{}.TIF", z % 2 == 0 ? 's' : 'S', z + 8), voxels, {z});
  }
  scratch.write("stack/._slice8.TIF", "litter");
  scratch.write("the data.BIN", "one\ntwo\nabc" + little);
  scratch.write("skipped.gz", deflated("abc" + little));
  scratch.write("packed.zraw", deflated(little, false));
  scratch.write("pair.img", little);
  std::string pair = nifti1_header(voxels).substr(0, 348).replace(344, 3, "ni1");
  put(pair, 108, 0.0F);

  const auto nrrd = [&](std::string_view fields) {
    return nrrd_header(voxels, fmt::format("type: unsigned short\n{}\n", fields));
  };
  const std::string raw = "encoding: raw\nendian: little\n";
  const std::string size = fmt::format("{}x{}x{}", voxels.nx, voxels.ny, voxels.nz);
  return {
      scratch.write("big.NRRD", nrrd("encoding: raw\nendian: big\n") + big),
      scratch.write("members.nrrd", nrrd("encoding: gzip\nendian: little\n") + deflated(little.substr(0, 9)) +
                                        deflated(little.substr(9))),
      scratch.write("text.nrrd", nrrd("encoding: ASCII\n") + text),
      scratch.write("hex.nrrd", nrrd("encoding: hex\nendian: big\n") + hex),
      scratch.write("skips.nhdr", nrrd(raw + "line skip: 2\nbyteskip: 3\ndata file: ./the data.bin")),
      scratch.write("tail.nhdr", nrrd(raw + "byte skip: -1\ndatafile: the data.BIN")),
      scratch.write("gzip-skip.nhdr",
                    nrrd("encoding: gz\nendian: little\nbyte skip: 3\ndata file: skipped.gz")),
      scratch.write("gzip-tail.nhdr",
                    nrrd("encoding: gz\nendian: little\nbyte skip: -1\ndata file: skipped.gz")),
      scratch.write("list.nhdr", nrrd(raw + "data file: LIST\n" + list)),
      scratch.write("series.nhdr", nrrd(fmt::format("{}data file: s%03d.bin 1 {} 1", raw, voxels.nz))),
      scratch.write("big.nii", nifti1_header(voxels, std::endian::big) + big),
      scratch.write("frames.NII.GZ", deflated(nifti2_header(voxels, 2) + little + big)),
      scratch.write("pair.hdr", pair),
      scratch / "pair.img",
      scratch.write("big.mha",
                    meta_header(voxels, "BinaryDataByteOrderMSB = True\r\nElementDataFile = LOCAL") + big),
      scratch.write("packed.mhd",
                    meta_header(voxels, "CompressedData = True\r\nElementDataFile = packed.zraw")),
      scratch.write("skip.mhd", meta_header(voxels, "HeaderSize = 11\r\nElementDataFile = the data.BIN")),
      scratch.write("tail.mhd",
                    meta_header(voxels, "HeaderSize = -1\r\nElementDataFile = C:\\scans\\the data.BIN")),
      scratch.write("list.mhd", meta_header(voxels, "ElementDataFile = LIST") + list),
      scratch.write("c.npy",
                    npy_file("'<u2'", fmt::format("({}, {}, {})", voxels.nz, voxels.ny, voxels.nx), little)),
      scratch.write(
          "fortran.npy",
          npy_file("'>u2'", fmt::format("({}, {}, {})", voxels.nx, voxels.ny, voxels.nz), big, true, 3)),
      write_tiff(scratch / "pages.tif", voxels, slices, {.mode = "wb"}),
      write_tiff(scratch / "tiles.tiff", voxels, slices,
                 {.mode = "w8", .compression = COMPRESSION_LZW, .tiled = true}),
      write_tiff(
          scratch / "channels.ome.tif", voxels, doubled,
          {.description = fmt::format(R"(<Pixels DimensionOrder="XYCZT" SizeC="2" SizeZ="{}">)", voxels.nz)}),
      write_tiff(scratch / "shaped.tif", voxels, doubled,
                 {.description = fmt::format(R"({{"shape": [{}, 2, {}, {}], "axes": "ZCYX"}})", voxels.nz,
                                             voxels.ny, voxels.nx)}),
      scratch / "stack",
      scratch.write("head_" + size + "_uint16.raw", little),
      scratch.write("HEAD_" + size + "_UINT16_BE.RAW.gz", deflated(big)),
  };
}

}  // namespace tandem::test
