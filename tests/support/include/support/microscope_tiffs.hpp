#pragma once

// The bytes of TIFF files that keep their axes in private tags. Each page is one pixel of 16 bits.

#include <map>
#include <support/volume_files.hpp>

namespace tandem::test {

struct TiffEntry {
  int type;
  std::size_t count;
  std::size_t value;
};
using TiffEntries = std::map<int, TiffEntry>;

/// `records` at offset 8, then `pixels`, and then the pages. The first has `entries` too.
inline std::string tiff_with_records(const std::string& records, const std::string& pixels, std::size_t pages,
                                     TiffEntries entries = {}) {
  std::string bytes = std::string("II*\0....", 8) + records;
  for (const char pixel : pixels) bytes += bytes_of(static_cast<std::uint16_t>(pixel));
  put(bytes, 4, static_cast<std::uint32_t>(bytes.size()));
  for (std::size_t page = 0; page < pages; ++page, entries.clear()) {
    for (const int tag : {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH, TIFFTAG_PHOTOMETRIC})
      entries[tag] = {TIFF_LONG, 1, 1};
    entries[TIFFTAG_BITSPERSAMPLE] = {TIFF_SHORT, 1, 16};
    entries[TIFFTAG_STRIPBYTECOUNTS] = {TIFF_LONG, 1, 2};
    entries[TIFFTAG_STRIPOFFSETS] = {TIFF_LONG, 1, 8 + records.size() + 2 * page};
    bytes += bytes_of(static_cast<std::uint16_t>(entries.size()));
    for (const auto& [tag, entry] : entries) {
      bytes += packed<std::uint16_t>(std::array<int, 2>{tag, entry.type});
      bytes += packed<std::uint32_t>(std::array{entry.count, entry.value});
    }
    bytes += bytes_of(static_cast<std::uint32_t>(page + 1 < pages ? bytes.size() + 4 : 0));
  }
  return bytes;
}

/// The first page has one tag whose value is all of `record`.
inline std::string tagged_tiff(int tag, const std::string& record, const std::string& pixels) {
  const int type = tag == TIFFTAG_SOFTWARE || tag == TIFFTAG_IMAGEDESCRIPTION ? TIFF_ASCII : TIFF_BYTE;
  return tiff_with_records(record + '\0', pixels, pixels.size(), {{tag, {type, record.size() + 1, 8}}});
}

/// Three slices at two time steps, with voxels of 0.25 by 0.5 by 2 micrometres.
inline std::string lsm_file(const std::string& pixels, std::int32_t positions = 1) {
  std::string record = packed<std::int32_t>(std::array{0x0400494C, 500, 1, 1, 3, 1, 2, 1, 1, 1}) +
                       packed<double>(std::array{0.25e-6, 0.5e-6, 2e-6});
  record.resize(500);
  put(record, 264, positions);
  return tagged_tiff(34412, record, pixels);
}

/// The pixels 1 to 4: two slices 3 micrometres apart, at two places along an axis called `last`.
inline std::string fluoview_file(std::string_view last) {
  std::string record(1500, '\0');
  std::size_t at = 284;
  for (const std::string_view name : std::array<std::string_view, 4>{"X", "Y", "Z", last}) {
    record.replace(at, name.size(), name).replace(at + 36, 2, "\xB5m");
    put(record, at + 16, std::int32_t{at < 400 ? 1 : 2});
    put(record, at + 28, name == "Z" ? -3.0 : 0.5);
    at += 100;
  }
  return tagged_tiff(34361, record, "\1\2\3\4");
}

/// The pixels 1 to 3, in planes that are half of `z_step` apart.
inline std::string stk_file(int z_step) {
  // Four settings, the values at their offsets, and then the planes.
  std::string records = packed<std::int32_t>(std::array{3, 1, 4, 40, 5, 40, 6, 48, 1, 4, 2}) + "um..";
  for (int plane = 0; plane < 3; ++plane) records += packed<std::int32_t>(std::array{z_step, 2, 0, 0, 0, 0});
  return tiff_with_records(records, "\1\2\3", 1,
                           {{33628, {TIFF_LONG, 4, 8}}, {33629, {TIFF_RATIONAL, 3, 56}}});
}

}  // namespace tandem::test
