// Classic NetCDF: CDF-1, CDF-2 and CDF-5. NetCDF-4 is HDF5, and is read as that.

#include <netcdf.h>

#include <algorithm>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>

#include "arrays/catalog.hpp"
#include "common/isolation.hpp"
#include "common/loaded_library.hpp"
#include "optional_readers.hpp"
#include "readers.hpp"

#define NC(name) TANDEM_SYMBOL(netcdf_library(), name)

namespace tandem::formats {
namespace {

const LoadedLibrary& netcdf_library() {
  static const LoadedLibrary library(TANDEM_LIBRARY_NETCDF);
  return library;
}

struct NetcdfType {
  ScalarType scalar;
  /// What an element holds until it is written. The conventions exempt bytes from being missing for that.
  std::optional<double> fill;
};

// From NC_BYTE, which is 1, to NC_UINT64. The second is NC_CHAR.
constexpr auto netcdf_types = std::to_array<NetcdfType>({{ScalarType::int8},
                                                         {ScalarType::uint8},
                                                         {ScalarType::int16, NC_FILL_SHORT},
                                                         {ScalarType::int32, NC_FILL_INT},
                                                         {ScalarType::float32, NC_FILL_FLOAT},
                                                         {ScalarType::float64, NC_FILL_DOUBLE},
                                                         {ScalarType::uint8},
                                                         {ScalarType::uint16, NC_FILL_USHORT},
                                                         {ScalarType::uint32, NC_FILL_UINT},
                                                         {ScalarType::int64},
                                                         {ScalarType::uint64}});

Bytes padded(Bytes size) { return io::saturating_sum(size, 3) / 4 * 4; }

// Lists the variables through libnetcdf. That library reads zeros past the end of a cut file, and does not
// tell where a variable lies. So this adds up the sizes of the header's fields as it goes, to find each
// offset.
class NetcdfLister {
 public:
  explicit NetcdfLister(const io::File& file) : file_(file), version_(file.read_some(3, 1).at(0)) {
    // A resolved path cannot be mistaken for a URL.
    check(NC(nc_open)(std::filesystem::canonical(file.path()).c_str(), NC_NOWRITE, &id_));
  }

  std::vector<CatalogEntry> list() {
    int dimensions = 0;
    int variables = 0;
    int attributes = 0;
    check(NC(nc_inq)(id_, &dimensions, &variables, &attributes, &unlimited_));
    position_ = 4 + count_size() + 4 + count_size();
    for (int dimension = 0; dimension < dimensions; ++dimension)
      position_ += name_size(dimension_of(dimension).first) + count_size();
    CatalogEntry global;
    read_attributes(NC_GLOBAL, attributes, global);
    position_ += 4 + count_size();

    std::vector<Variable> all;
    all.reserve(variables);
    for (int variable = 0; variable < variables; ++variable) all.push_back(read_variable(variable));
    file_.require(0, position_, "its header");
    // A record holds one step of each variable along the unlimited axis. A lone variable is not padded.
    const bool is_padded = std::ranges::count(all, true, &Variable::has_records) > 1;
    Bytes record_size = 0;
    for (const Variable& variable : all) {
      const Bytes size = variable.has_records ? variable.entry.strides[0] : 0;
      record_size = io::saturating_sum(record_size, is_padded ? padded(size) : size);
    }
    std::vector<CatalogEntry> entries;
    for (auto& [entry, has_records, is_text] : all) {
      if (entry.shape.empty() || element_count(entry.shape) == 0) continue;
      if (has_records) entry.strides[0] = record_size;
      // This throws if the file is cut within the variable.
      Catalog{.path = file_.path()}.open(entry);
      if (!is_text) entries.push_back(std::move(entry));
    }
    return entries;
  }

 private:
  using Name = std::array<char, NC_MAX_NAME + 1>;
  struct Variable {
    CatalogEntry entry;
    bool has_records;
    bool is_text;
  };

  void check(int status) const {
    if (status != NC_NOERR)
      throw io::damaged_file(file_.path(), "its header does not read ({})", NC(nc_strerror)(status));
  }

  Bytes count_size() const { return version_ == 5 ? 8 : 4; }
  Bytes name_size(std::string_view name) const { return count_size() + padded(name.size()); }

  std::pair<std::string, std::size_t> dimension_of(int dimension) const {
    Name name{};
    std::size_t length = 0;
    check(NC(nc_inq_dim)(id_, dimension, name.data(), &length));
    return {name.data(), length};
  }

  void read_attributes(int variable, int count, CatalogEntry& entry) {
    position_ += 4 + count_size();
    for (int attribute = 0; attribute < count; ++attribute) {
      Name name{};
      nc_type type = 0;
      std::size_t length = 0;
      check(NC(nc_inq_attname)(id_, variable, attribute, name.data()));
      check(NC(nc_inq_att)(id_, variable, name.data(), &type, &length));
      position_ += name_size(name.data()) + 4 + count_size() +
                   padded(length * size_of(netcdf_types.at(type - 1).scalar));
      file_.require(0, position_, "its header");
      if (type == NC_CHAR) {
        std::vector<char> text(length + 1);
        check(NC(nc_get_att_text)(id_, variable, name.data(), text.data()));
        entry.texts[name.data()] = text.data();
      } else if (length > 0) {
        std::vector<double>& numbers = entry.numbers[name.data()];
        if (type == NC_FLOAT || type == NC_DOUBLE) entry.floats.insert(name.data());
        numbers.resize(length);
        check(NC(nc_get_att_double)(id_, variable, name.data(), numbers.data()));
      }
    }
  }

  Variable read_variable(int variable) {
    Name name{};
    nc_type type = 0;
    int rank = 0;
    int attributes = 0;
    check(NC(nc_inq_varndims)(id_, variable, &rank));
    std::vector<int> dimensions(rank);
    check(NC(nc_inq_var)(id_, variable, name.data(), &type, &rank, dimensions.data(), &attributes));
    const auto& [scalar, fill] = netcdf_types.at(type - 1);
    CatalogEntry entry{.name = name.data(),
                       .element_size = size_of(scalar),
                       .members = {{.type = scalar, .order = std::endian::big}}};
    for (const int dimension : dimensions)
      std::tie(entry.dimensions.emplace_back(), entry.shape.emplace_back()) = dimension_of(dimension);
    entry.strides = packed_strides(entry.shape, entry.element_size);
    position_ += name_size(entry.name) + count_size() * (1 + rank);
    read_attributes(variable, attributes, entry);
    if (fill) entry.numbers.try_emplace("_FillValue", std::vector{*fill});

    // The variable's type and its size come before its offset.
    position_ += 4 + count_size();
    std::array<std::byte, 8> offset{};
    const std::size_t offset_size = version_ == 1 ? 4 : 8;
    file_.read(position_, std::span(offset).last(offset_size));
    entry.offset = io::load<std::uint64_t>(offset.data(), std::endian::big);
    position_ += offset_size;
    return {std::move(entry), rank > 0 && dimensions[0] == unlimited_, type == NC_CHAR};
  }

  const io::File& file_;
  char version_;
  int id_ = -1;
  int unlimited_ = -1;
  /// Where in the header the next field lies.
  Bytes position_ = 0;
};

Catalog netcdf_catalog(const std::filesystem::path& path) {
  const io::File file(path);
  netcdf_library();
  return {path, entries_from_bytes(
                    parse_in_isolation(path, [&] { return entries_to_bytes(NetcdfLister(file).list()); }))};
}

}  // namespace

FileKind kind_of_netcdf(const std::filesystem::path& path, std::string_view part) {
  return kind_in(netcdf_catalog(path), part);
}

io::SharedVolume open_netcdf_volume(const std::filesystem::path& path, const VolumeFileOptions& options) {
  return open_volume_in(netcdf_catalog(path), options);
}

io::SharedPoints open_netcdf_points(const std::filesystem::path& path, const PointFileOptions& options) {
  return open_points_in(netcdf_catalog(path), options);
}

}  // namespace tandem::formats
