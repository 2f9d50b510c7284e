#pragma once

#include <tandem/io/file_kind.hpp>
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

/// One row of the table of formats. A row without an opener or `kind_of` only gives advice.
struct FileFormat {
  std::string_view name;
  /// May be null for a format that is only ever a folder.
  bool (*matches)(const FileStart& start) = nullptr;
  /// Recognises a folder by what it holds. All rows are asked this before any sees a file of the folder.
  bool (*matches_folder)(const std::filesystem::path& folder) = nullptr;
  /// Of the options, this obeys only `part`, through `choose_part`. If what an opener returns names no part,
  /// the table refuses that option.
  SharedVolume (*open_volume)(const std::filesystem::path& path, const VolumeFileOptions& options) = nullptr;
  SharedPoints (*open_points)(const std::filesystem::path& path, const PointFileOptions& options) = nullptr;
  /// Says what a file or one of its parts holds. It may be null if the row has exactly one opener.
  FileKind (*kind_of)(const std::filesystem::path& path, std::string_view part) = nullptr;
  /// What to tell the user, after the file's name, if the opener that is needed is missing. If this is
  /// empty, the message names the viewer for what the format does hold.
  std::string_view advice;
  /// Whether `open_volume` also takes a folder, of which `matches` has seen one file.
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
  /// Throws the row's advice for a format that is not read.
  FileKind kind_of(const std::filesystem::path& path, std::string_view part) const;
  /// The row for a file or a folder. It lives as long as the table.
  const FileFormat& recognise(const std::filesystem::path& path) const;

 private:
  SharedVolume open_reader(const std::filesystem::path& path, const VolumeFileOptions& options) const;

  std::vector<FileFormat> formats_;
};

}  // namespace tandem::io
