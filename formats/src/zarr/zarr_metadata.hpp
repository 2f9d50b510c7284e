#pragma once

// The metadata of Zarr, in its versions 2 and 3.

#include <bit>
#include <nlohmann/json.hpp>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/scalar_type.hpp>

#include "codecs/codecs.hpp"

namespace tandem::formats {

/// A group or an array.
struct ZarrNode {
  std::filesystem::path folder;
  /// Its path from the root of the store, as in "labels/cells". The root has none.
  std::string name;
  nlohmann::json attributes;
  /// The metadata of an array, or null for a group.
  nlohmann::json array;
};

/// Returns nothing if the folder has no metadata.
std::optional<ZarrNode> read_zarr_node(const std::filesystem::path& folder, std::string name);

/// Returns what `interpret` does. If that finds a key missing or of the wrong type, throws that `folder` is
/// damaged.
template <class Interpret>
auto interpret_metadata(const std::filesystem::path& folder, const Interpret& interpret) {
  try {
    return interpret();
  } catch (const nlohmann::json::exception& error) {
    const std::string_view reason = error.what();
    throw io::damaged_file(folder, "its metadata is not as Zarr has it ({})",
                           excerpt(reason.substr(reason.find(' ') + 1)));
  }
}

/// A shard is one file with many chunks, and an index of where each lies.
struct ZarrSharding {
  /// How many chunks a shard has along each axis.
  Extents chunks;
  bool has_index_first = false;
  std::endian index_order = std::endian::little;
  std::vector<Codec> index_codecs;
};

struct ZarrArray {
  /// Its path is the array's folder.
  ChunkGrid grid;
  ScalarType type{};
  std::endian order = std::endian::little;
  std::vector<Codec> codecs;
  std::optional<ZarrSharding> sharding;
  /// A file's name is this prefix, and then its place in the grid with the separator between the numbers.
  std::string key_prefix;
  std::string key_separator;
};

/// The type of an array's elements, unless they are not numbers.
std::optional<ScalarType> zarr_type(const ZarrNode& node);

/// Throws for a codec that is not read, and for metadata that contradicts itself.
ZarrArray describe_zarr_array(const ZarrNode& node);

}  // namespace tandem::formats
