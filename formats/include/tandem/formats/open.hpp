#pragma once

#include <tandem/formats/mesh.hpp>
#include <tandem/io/file_kind.hpp>
#include <tandem/io/points.hpp>
#include <tandem/io/volume_file.hpp>

/// Opens every format that Tandem reads. Link `tandem::formats` for these functions.
namespace tandem::formats {

/// Says which of the three openers a file or a folder needs. `part` is as in VolumeFileOptions. Throws
/// `file_format`, with advice, for a format that is not read.
FileKind kind_of(const std::filesystem::path& path, std::string_view part = {});

/// Opens a volume in any format, and throws as the constructor of VolumeFile does.
std::shared_ptr<const VolumeSource> open_volume(const std::filesystem::path& path,
                                                const VolumeFileOptions& options = {});

/// Opens points in any format, and throws as `tandem::open_points` does.
std::shared_ptr<const PointSource> open_points(const std::filesystem::path& path,
                                               const PointFileOptions& options = {});

}  // namespace tandem::formats
