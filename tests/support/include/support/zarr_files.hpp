#pragma once

// Pieces of Zarr stores, made from the specification.

#include <support/data_files.hpp>

namespace tandem::test {

inline std::string with_crc32c(const std::string& bytes) {
  std::uint32_t crc = 0xFFFFFFFF;
  for (const unsigned char byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0x82F63B78 : 0);
  }
  return bytes + bytes_of(~crc);
}

/// A shard with its index at the end. An empty chunk is absent.
inline std::string zarr_shard(const std::vector<std::string>& chunks, bool has_checksum = true) {
  std::string data;
  std::string index;
  for (const std::string& chunk : chunks) {
    index += chunk.empty() ? std::string(16, '\xFF')
                           : packed<std::uint64_t>(std::array{data.size(), chunk.size()});
    data += chunk;
  }
  return data + (has_checksum ? with_crc32c(index) : index);
}

/// `more` has the compressor, and any other keys.
inline std::string zarr_array_2(std::string_view shape, std::string_view chunks, std::string_view type,
                                std::string_view more = R"("compressor": null, "order": "C")") {
  return fmt::format(
      R"({{"zarr_format": 2, "shape": [{}], "chunks": [{}], "dtype": "{}", "fill_value": 9, {}}})", shape,
      chunks, type, more);
}

inline std::string zarr_array_3(std::string_view shape, std::string_view chunks, std::string_view codecs) {
  return fmt::format(
      R"({{"zarr_format": 3, "node_type": "array", "shape": [{}], "data_type": "uint16", "fill_value": 9,
    "chunk_grid": {{"name": "regular", "configuration": {{"chunk_shape": [{}]}}}},
    "chunk_key_encoding": {{"name": "default"}}, "codecs": [{}]}})",
      shape, chunks, codecs);
}

inline std::string zarr_sharding(std::string_view chunks, std::string_view codecs, bool has_checksum = true) {
  return fmt::format(R"({{"name": "sharding_indexed", "configuration": {{"chunk_shape": [{}], "codecs": [{}],
    "index_codecs": [{{"name": "bytes"}}{}]}}}})",
                     chunks, codecs, has_checksum ? R"(, {"name": "crc32c"})" : "");
}

/// The attributes of an OME-Zarr image with the axes c, z, y and x, and the levels "0" and "1".
inline const std::string ome_attributes = R"({"multiscales": [{"axes": [{"name": "c", "type": "channel"},
    {"name": "z", "type": "space", "unit": "nanometer"}, {"name": "y", "type": "space", "unit": "micrometer"},
    {"name": "x", "type": "space", "unit": "micrometer"}],
  "datasets": [{"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [1, 300, 0.5, 0.25]},
                                                           {"type": "translation", "translation": [0, 1000, 2, 3]}]},
               {"path": "1", "coordinateTransformations": [{"type": "scale", "scale": [1, 600, 1, 0.5]}]}],
  "coordinateTransformations": [{"type": "scale", "scale": [1, 1, 1, 2]}]}],
  "omero": {"channels": [{"label": "DAPI", "window": {"max": NaN}}, {"label": "GFP"}]}})";

inline std::string zarr_group_3(std::string_view attributes) {
  return fmt::format(R"({{"zarr_format": 3, "node_type": "group", "attributes": {{"ome": {}}}}})",
                     attributes);
}

}  // namespace tandem::test
