#pragma once

#include <tandem/io/points.hpp>
#include <tandem/io/volume_file.hpp>

namespace tandem::io {

using SharedVolume = std::shared_ptr<const VolumeSource>;
using SharedPoints = std::shared_ptr<const PointSource>;

/// The start of a file, by which its format is recognised. A folder is represented by one of its files.
struct FileStart {
  std::filesystem::path path;
  std::string_view bytes;
  /// The same bytes as UTF-8, without a byte order mark or white space at either end.
  std::string_view text;
  bool is_in_folder = false;
};

/// One row of the table of formats. Its openers say what it holds: volumes, points, either or neither.
struct FileFormat {
  std::string_view name;
  bool (*matches)(const FileStart& start);
  SharedVolume (*open_volume)(const std::filesystem::path& path) = nullptr;
  SharedPoints (*open_points)(const std::filesystem::path& path, const PointFileOptions& options) = nullptr;
  /// What to tell the user, after the file's name, if the opener that is needed is missing. If this is
  /// empty, the message names the viewer for what the format does hold.
  std::string_view advice;
  /// Whether `open_volume` also takes a folder.
  bool opens_folders = false;
  /// Which of the PointFileOptions it obeys. The others are refused.
  bool takes_columns = false;
  bool takes_decimal_mark = false;
};

/// Opens each file with the first format that matches it.
class FormatTable {
 public:
  /// The formats of this library, which follow any in `first`.
  explicit FormatTable(std::vector<FileFormat> first = {});

  VolumeFile open_volume(const std::filesystem::path& path, const VolumeFileOptions& options) const;
  SharedPoints open_points(const std::filesystem::path& path, const PointFileOptions& options) const;

 private:
  /// Looks at the first `reach` bytes of `file`, which may stand for the folder that it is in.
  const FileFormat& recognise(const std::filesystem::path& file, std::size_t reach, bool is_in_folder) const;
  SharedVolume open_by_content(const std::filesystem::path& path) const;
  SharedVolume open_reader(const std::filesystem::path& path, std::string_view raw_description) const;

  std::vector<FileFormat> formats_;
};

}  // namespace tandem::io
