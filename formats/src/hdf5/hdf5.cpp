// HDF5, and NetCDF-4, which is HDF5 with dimension scales.

#include "common/isolation.hpp"
#include "hdf5/hdf5_library.hpp"
#include "hdf5/imaris.hpp"
#include "readers.hpp"

namespace tandem::formats {
namespace {

Catalog hdf5_catalog(const std::filesystem::path& path) {
  const Bytes size = io::File(path).size();
  const auto in_isolation = [=](const std::function<std::string()>& parse) {
    const Hdf5Lock lock;
    return parse_in_isolation(path, [&] {
      // Most of a large file is data, which is not parsed.
      allow_for_input(std::min(size, 32 * mib + size / 1024));
      return parse();
    });
  };
  // Chunks are fetched by this process, but only from a data set that a copy of it has opened unharmed.
  const auto open_after_trial = [=](const CatalogEntry& entry) {
    in_isolation([&] {
      try_data_set(path, entry);
      return std::string();
    });
    const Hdf5Lock lock;
    return open_data_set(path, entry);
  };
  return {path, entries_from_bytes(in_isolation([&] { return entries_to_bytes(list_data_sets(path)); })),
          open_after_trial};
}

}  // namespace

FileKind kind_of_hdf5(const std::filesystem::path& path, std::string_view part) {
  const Catalog catalog = hdf5_catalog(path);
  return is_imaris(catalog) ? FileKind::volume : kind_in(catalog, part);
}

io::SharedVolume open_hdf5_volume(const std::filesystem::path& path, const VolumeFileOptions& options) {
  Catalog catalog = hdf5_catalog(path);
  return is_imaris(catalog) ? open_imaris(std::move(catalog)) : open_volume_in(catalog, options);
}

io::SharedPoints open_hdf5_points(const std::filesystem::path& path, const PointFileOptions& options) {
  return open_points_in(hdf5_catalog(path), options);
}

}  // namespace tandem::formats
