#pragma once

#include <tandem/core/detail/files.hpp>
#include <tandem/io/point_export.hpp>

namespace tandem::io {

/// One call of `export_points`.
class PointExport {
 public:
  PointExport(const PointSource& source, const std::filesystem::path& path, const PointExportOptions& options)
      : source_(source), path_(path), options_(options), file_(path) {}

  const PointSource& source() const { return source_; }
  const std::filesystem::path& path() const { return path_; }
  const PointFilter& filter() const { return options_.filter; }
  /// How many bytes have been written.
  Bytes size() const { return size_; }

  void append(std::string_view bytes);
  /// Appends what `encode` returns for each piece of `length` units of the source, in order.
  /// Several threads call it at once, with the piece's range.
  void append_pieces(std::uint64_t length, std::uint64_t piece_length,
                     const std::function<std::string(PointRange)>& encode);
  /// Writes `header` over the start of the file, and gives the file its name.
  void finish(std::string_view header);

 private:
  const PointSource& source_;
  const std::filesystem::path& path_;
  const PointExportOptions& options_;
  PendingFile file_;
  Bytes size_ = 0;
  std::uint64_t length_read_ = 0;
};

/// What a writer has appended: how many points, and the header that is right for them.
struct WrittenPoints {
  std::uint64_t count = 0;
  std::string header;
};

WrittenPoints write_ply(PointExport& job);
WrittenPoints write_las(PointExport& job);

}  // namespace tandem::io
