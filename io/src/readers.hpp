#pragma once

// The openers that the table of formats lists.

#include <tandem/io/detail/format_table.hpp>

namespace tandem::io {

SharedPoints open_las(const std::filesystem::path& path, const PointFileOptions& options);
SharedPoints open_ply(const std::filesystem::path& path, const PointFileOptions& options);
SharedPoints open_npy_points(const std::filesystem::path& path, const PointFileOptions& options);
SharedPoints open_text_points(const std::filesystem::path& path, const PointFileOptions& options);
/// Joins the points of the tiles at `paths`, which `open` opens whenever they are needed, on any thread.
SharedPoints open_tiles(const std::filesystem::path& folder, std::vector<std::filesystem::path> paths,
                        std::function<SharedPoints(const std::filesystem::path&)> open);

SharedVolume open_nrrd(const std::filesystem::path& path, const VolumeFileOptions& options);
SharedVolume open_nifti(const std::filesystem::path& path, const VolumeFileOptions& options);
SharedVolume open_metaimage(const std::filesystem::path& path, const VolumeFileOptions& options);
SharedVolume open_npy_volume(const std::filesystem::path& path, const VolumeFileOptions& options);
SharedVolume open_tiff_stack(const std::filesystem::path& file_or_folder, const VolumeFileOptions& options);
SharedVolume open_ome_companion(const std::filesystem::path& path, const VolumeFileOptions& options);
SharedVolume open_mrc(const std::filesystem::path& path, const VolumeFileOptions& options);
SharedVolume open_legacy_vtk(const std::filesystem::path& path, const VolumeFileOptions& options);
/// Returns null if neither `description` nor the file's name gives a size.
SharedVolume open_raw(const std::filesystem::path& path, std::string_view description);

bool is_mrc(const FileStart& start);
bool is_tiff_start(std::string_view bytes);

/// The rows for formats that this library recognises but does not read.
std::span<const FileFormat> unread_formats();
inline constexpr std::string_view dicom_advice =
    "is a DICOM image, which only tandem::formats reads. Open it with that, or convert its series with "
    "`dcm2niix FOLDER`.";

FileKind kind_of_npy(const std::filesystem::path& path, std::string_view part);
FileKind kind_of_ply(const std::filesystem::path& path, std::string_view part);

}  // namespace tandem::io
