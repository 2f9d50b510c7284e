#pragma once

// A file of named arrays with attributes. HDF5, NetCDF and plain Zarr only list their arrays, and the code in
// this folder finds the volumes and the points among them.

#include <bit>
#include <map>
#include <set>

#include <tandem/io/detail/format_table.hpp>

#include "common/stored_array.hpp"

namespace tandem::formats {

/// One number of each element. A plain array has one, without a name, and an array of records has several.
struct ArrayMember {
  std::string name;
  ScalarType type{};
  std::endian order = std::endian::little;
  Bytes offset = 0;
};

struct CatalogEntry {
  /// With the groups that hold it, as in "/scan/data".
  std::string name;
  Extents shape;
  Bytes element_size = 0;
  std::vector<ArrayMember> members;
  /// A name for each axis, which may be empty. The entry with that name has the coordinates along the axis.
  std::vector<std::string> dimensions;
  /// The attributes.
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::string> texts;
  /// The names of those `numbers` that are stored as floats.
  std::set<std::string> floats;
  /// If the elements lie in the file uncompressed, this has their strides from `offset`. Otherwise it is
  /// empty.
  Extents strides;
  Bytes offset = 0;

  bool is_plain() const { return members.size() == 1 && members[0].name.empty(); }
  /// Both return nothing or no text if it lacks that attribute.
  std::optional<double> number(const std::string& attribute) const;
  std::string text(const std::string& attribute) const;
};

/// Returns "data" for "/scan/data".
std::string_view last_name(std::string_view name);

/// These carry entries out of `parse_in_isolation`.
std::string entries_to_bytes(const std::vector<CatalogEntry>& entries);
std::vector<CatalogEntry> entries_from_bytes(std::string_view bytes);

struct OpenArray {
  SharedArray array;
  VolumeIdentity identity;
};

struct Catalog {
  std::filesystem::path path;
  /// Each has at least one axis, one element and one member.
  std::vector<CatalogEntry> entries;
  /// Opens an entry that has no strides.
  std::function<OpenArray(const CatalogEntry&)> open_packed;

  OpenArray open(const CatalogEntry& entry) const;
  /// Returns null if there is none.
  const CatalogEntry* find(std::string_view name) const;
};

/// How the CF conventions turn a stored number into a value.
struct Packing {
  /// Throws if the attributes of `entry` make no sense.
  Packing(const std::filesystem::path& path, const CatalogEntry& entry, ScalarType stored);

  /// Returns NaN for a number that is missing or not valid.
  double value_of(double number) const;

  /// It differs from the stored type if `_Unsigned` says so.
  ScalarType type;
  double slope;
  double intercept;
  std::vector<double> missing;
  double least_valid;
  double greatest_valid;
};

/// The volume that an entry of two or more axes holds. `info` has the part and its note.
io::SharedVolume open_grid(const Catalog& catalog, const CatalogEntry& entry, VolumeInfo info);

/// Points in lists of one length, in one list of records, or in a matrix.
struct PointTable {
  std::string name;
  std::vector<const CatalogEntry*> entries;
  std::uint64_t count = 0;
};

std::vector<PointTable> point_tables(const Catalog& catalog);
io::SharedPoints open_point_table(const Catalog& catalog, const PointTable& table,
                                  const PointFileOptions& options, PointSourceInfo info);

/// These three do the work of a row in the table of formats. Unless a part is named, they take the largest.
FileKind kind_in(const Catalog& catalog, std::string_view part);
io::SharedVolume open_volume_in(const Catalog& catalog, const VolumeFileOptions& options);
io::SharedPoints open_points_in(const Catalog& catalog, const PointFileOptions& options);

}  // namespace tandem::formats
