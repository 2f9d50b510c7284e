#pragma once

#include <tandem/io/points.hpp>

#include "common/file.hpp"

namespace tandem::io {

std::shared_ptr<const PointSource> open_las(File file);
std::shared_ptr<const PointSource> open_ply(File file);
std::shared_ptr<const PointSource> open_npy_points(File file, const PointFileOptions& options);
std::shared_ptr<const PointSource> open_text_points(File file, const PointFileOptions& options);

Error no_points_error(const std::filesystem::path& path);

}  // namespace tandem::io
