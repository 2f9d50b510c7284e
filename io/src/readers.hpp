#pragma once

// The openers that the table of formats lists.

#include <tandem/io/detail/format_table.hpp>

namespace tandem::io {

SharedPoints open_las(const std::filesystem::path& path, const PointFileOptions& options);
SharedPoints open_ply(const std::filesystem::path& path, const PointFileOptions& options);
SharedPoints open_npy_points(const std::filesystem::path& path, const PointFileOptions& options);
SharedPoints open_text_points(const std::filesystem::path& path, const PointFileOptions& options);

SharedVolume open_nrrd(const std::filesystem::path& path, const VolumeFileOptions& options);
SharedVolume open_nifti(const std::filesystem::path& path, const VolumeFileOptions& options);
SharedVolume open_metaimage(const std::filesystem::path& path, const VolumeFileOptions& options);
SharedVolume open_npy_volume(const std::filesystem::path& path, const VolumeFileOptions& options);
SharedVolume open_tiff_stack(const std::filesystem::path& file_or_folder, const VolumeFileOptions& options);
/// Returns null if neither `description` nor the file's name gives a size.
SharedVolume open_raw(const std::filesystem::path& path, std::string_view description);

FileKind kind_of_npy(const std::filesystem::path& path, std::string_view part);
FileKind kind_of_ply(const std::filesystem::path& path, std::string_view part);

}  // namespace tandem::io
