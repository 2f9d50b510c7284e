#include <tandem/formats/open.hpp>

#include <tandem/io/detail/format_table.hpp>

namespace tandem::formats {
namespace {

// A format whose reader needs a large library passes its row here. Such rows come before those of io, so one
// takes the place of the row that only gives advice on the same format.
io::FormatTable whole_table() { return io::FormatTable(); }

}  // namespace

std::shared_ptr<const VolumeSource> open_volume(const std::filesystem::path& path,
                                                const VolumeFileOptions& options) {
  return std::make_shared<const VolumeFile>(whole_table().open_volume(path, options));
}

std::shared_ptr<const PointSource> open_points(const std::filesystem::path& path,
                                               const PointFileOptions& options) {
  return whole_table().open_points(path, options);
}

}  // namespace tandem::formats
