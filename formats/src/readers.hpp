#pragma once

// The openers of the rows in open.cpp. Each is defined only in a build that has its library.

#include <tandem/formats/mesh.hpp>
#include <tandem/io/detail/file.hpp>
#include <tandem/io/detail/format_table.hpp>

namespace tandem::formats {

io::SharedVolume open_dicom(const std::filesystem::path& path, const VolumeFileOptions& options);

io::SharedVolume open_zarr_volume(const std::filesystem::path& path, const VolumeFileOptions& options);
io::SharedPoints open_zarr_points(const std::filesystem::path& path, const PointFileOptions& options);
FileKind kind_of_zarr(const std::filesystem::path& path, std::string_view part);

io::SharedVolume open_hdf5_volume(const std::filesystem::path& path, const VolumeFileOptions& options);
io::SharedPoints open_hdf5_points(const std::filesystem::path& path, const PointFileOptions& options);
FileKind kind_of_hdf5(const std::filesystem::path& path, std::string_view part);

io::SharedVolume open_netcdf_volume(const std::filesystem::path& path, const VolumeFileOptions& options);
io::SharedPoints open_netcdf_points(const std::filesystem::path& path, const PointFileOptions& options);
FileKind kind_of_netcdf(const std::filesystem::path& path, std::string_view part);

io::SharedPoints open_laz(const std::filesystem::path& path, const PointFileOptions& options);

/// Meshes are held whole, so this throws for a file of theirs that is past the limit. Every build defines it.
void require_mesh_size(const io::File& file);
/// The `TriangleMesh::origin` of a mesh that has this corner.
glm::dvec3 mesh_origin_near(glm::dvec3 corner);
/// `extension` tells Assimp the format: "obj", "ply", "gltf" or "glb". The bounds are left empty.
TriangleMesh import_mesh(const std::filesystem::path& path, std::string_view extension);

io::SharedPoints open_pcd(const std::filesystem::path& path, const PointFileOptions& options);
io::SharedVolume open_vti(const std::filesystem::path& path, const VolumeFileOptions& options);

}  // namespace tandem::formats
