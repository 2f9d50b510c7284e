#include <tandem/formats/open.hpp>

#include <algorithm>

#include <tandem/io/detail/file.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/stl.hpp>

#include <glm/common.hpp>
#include <numeric>

#include "optional_readers.hpp"
#include "readers.hpp"
#include "signatures.hpp"

namespace tandem::formats {
namespace {

FileKind always_a_mesh(const std::filesystem::path& /*path*/, std::string_view /*part*/) {
  return FileKind::mesh;
}

// These rows come before those of io, so each takes the place of the row that only gives advice on its
// format. In a build that lacks a library, the openers are null and the advice names the package.
io::FormatTable whole_table() {
  return io::FormatTable({
      {.name = "Zarr",
       .matches = is_zarr_metadata,
       .matches_folder = is_zarr_folder,
       .open_volume = TANDEM_IF_ZARR(open_zarr_volume),
       .open_points = TANDEM_IF_ZARR(open_zarr_points),
       .kind_of = TANDEM_IF_ZARR(kind_of_zarr),
       .advice = TANDEM_ADVICE_ZARR,
       .takes_columns = true},
      {.name = "DICOM",
       .matches =
           [](const io::FileStart& start) { return is_dicom_file(start.path, start.bytes.substr(0, kib)); },
       .matches_folder = is_dicom_folder,
       .open_volume = TANDEM_IF_DICOM(open_dicom),
       .advice = TANDEM_ADVICE_DICOM},
      // As a plain HDF5 or NetCDF array, it would lose its spacing and the scale of each slice.
      {.name = "MINC",
       .matches = [](const io::FileStart& start) { return io::lower_extension(start.path) == ".mnc"; },
       .advice = "is MINC, which Tandem does not read. Convert it: `mnc2nii IN.mnc OUT.nii`."},
      {.name = "HDF5",
       .matches = is_hdf5,
       .open_volume = TANDEM_IF_HDF5(open_hdf5_volume),
       .open_points = TANDEM_IF_HDF5(open_hdf5_points),
       .kind_of = TANDEM_IF_HDF5(kind_of_hdf5),
       .advice = TANDEM_ADVICE_HDF5,
       .takes_columns = true},
      {.name = "NetCDF",
       .matches = is_classic_netcdf,
       .open_volume = TANDEM_IF_NETCDF(open_netcdf_volume),
       .open_points = TANDEM_IF_NETCDF(open_netcdf_points),
       .kind_of = TANDEM_IF_NETCDF(kind_of_netcdf),
       .advice = TANDEM_ADVICE_NETCDF,
       .takes_columns = true},
      {.name = "LAZ", .matches = is_laz, .open_points = TANDEM_IF_LAZ(open_laz), .advice = TANDEM_ADVICE_LAZ},
      {.name = "PCD", .matches = is_pcd, .open_points = TANDEM_IF_PCD(open_pcd), .advice = TANDEM_ADVICE_PCD},
      {.name = "VTK XML",
       .matches = is_vti,
       .open_volume = TANDEM_IF_VTI(open_vti),
       .advice = TANDEM_ADVICE_VTI},
      {.name = "glTF",
       .matches = is_gltf,
       .kind_of = TANDEM_IF_MESH(always_a_mesh),
       .advice = TANDEM_ADVICE_MESH},
      {.name = "OBJ",
       .matches = is_obj,
       .kind_of = TANDEM_IF_MESH(always_a_mesh),
       .advice = TANDEM_ADVICE_MESH},
      {.name = "STL", .matches = is_stl, .kind_of = always_a_mesh},
  });
}

TriangleMesh read_mesh(const std::filesystem::path& path) {
  const io::FormatTable table = whole_table();
  if (const FileKind kind = table.kind_of(path, {}); kind != FileKind::mesh) {
    throw io::format_error(path, "holds {}, not a mesh. Open it with tandem-view.",
                           kind == FileKind::volume ? "a volume" : "points");
  }
  require_mesh_size(io::File(path));
  const std::string_view format = table.recognise(path).name;
  if (format == "STL") {
    TriangleMesh mesh{.positions = read_stl(path)};
    mesh.indices.resize(mesh.positions.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    return mesh;
  }
  TriangleMesh (*const importer)(const std::filesystem::path&, std::string_view) =
      TANDEM_IF_MESH(import_mesh);
  if (const std::string_view advice = TANDEM_ADVICE_MESH; !advice.empty())
    throw io::format_error(path, "{}", advice);
  if (format == "glTF") return importer(path, io::File(path).read_some(0, 4) == "glTF" ? "glb" : "gltf");
  if (format == "OBJ") return importer(path, "obj");
  // Assimp takes a cut PLY file for a whole one and a word for a zero, and it rounds doubles. The reader of
  // its points does none of that.
  const std::shared_ptr<const PointSource> source = table.open_points(path, {});
  std::vector<glm::vec3> positions;
  glm::dvec3 origin(0);
  for (std::uint64_t piece = 0; piece < source->piece_count(); ++piece) {
    std::vector<PointRecord> points;
    source->read_piece(piece, points);
    if (positions.empty() && !points.empty()) origin = mesh_origin_near(points[0].position);
    for (const PointRecord& point : points) positions.emplace_back(point.position - origin);
  }
  TriangleMesh mesh = importer(path, "ply");
  if (origin != glm::dvec3(0) && positions.size() == mesh.positions.size()) {
    mesh.positions = std::move(positions);
    mesh.origin = origin;
  }
  return mesh;
}

}  // namespace

void require_mesh_size(const io::File& file) {
  constexpr Bytes largest = 2 * gib;
  if (file.size() > largest)
    throw io::over_limit(file.path(), "a mesh of more than {}", format_bytes(largest));
}

glm::dvec3 mesh_origin_near(glm::dvec3 corner) {
  const double distance = std::abs(corner.x) + std::abs(corner.y) + std::abs(corner.z);
  return distance > 1e4 && distance < 1e30 ? glm::round(corner) : glm::dvec3(0);
}

FileKind kind_of(const std::filesystem::path& path, std::string_view part) {
  return whole_table().kind_of(path, part);
}

std::shared_ptr<const VolumeSource> open_volume(const std::filesystem::path& path,
                                                const VolumeFileOptions& options) {
  return std::make_shared<const VolumeFile>(whole_table().open_volume(path, options));
}

std::shared_ptr<const PointSource> open_points(const std::filesystem::path& path,
                                               const PointFileOptions& options) {
  return whole_table().open_points(path, options);
}

TriangleMesh open_mesh(const std::filesystem::path& path) {
  TriangleMesh mesh = read_mesh(path);
  if (mesh.indices.empty())
    throw io::format_error(path, "has no triangles. Check that the export held surfaces.");
  for (const std::uint32_t index : mesh.indices) {
    const glm::dvec3 corner = mesh.origin + glm::dvec3(mesh.positions[index]);
    if (!std::isfinite(corner.x + corner.y + corner.z))
      throw io::damaged_file(path, "a corner is not a finite number");
    mesh.bounds.include(corner);
  }
  const auto longest = [](glm::dvec3 sides) { return std::max({sides.x, sides.y, sides.z}); };
  const double rounding = longest(glm::max(mesh.origin - mesh.bounds.min, mesh.bounds.max - mesh.origin)) *
                          std::numeric_limits<float>::epsilon();
  if (rounding > longest(mesh.bounds.max - mesh.bounds.min) / 10'000) {
    mesh.notes.push_back(fmt::format(
        "The file lies so far from its origin that its corners are rounded to about {:.1g}. Export "
        "it with an offset.",
        rounding));
  }
  return mesh;
}

}  // namespace tandem::formats
