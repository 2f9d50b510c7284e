#pragma once

#include "points/table_dialect.hpp"

namespace tandem::io {

struct TableHeader {
  /// Which of the lines before the rows it is.
  std::size_t line = 0;
  std::vector<std::string> names;
  /// It is absent if the names do not tell which columns are x and y.
  std::optional<Columns> columns;
  bool is_comment = false;
  /// Whether rows may have any number of cells after those that are named.
  bool is_open_ended = false;
};

/// Finds the last line of `preamble` that names x and y, or else one that seems to name the `width` columns
/// in other words. A comment counts too, because many programs write their header as one.
std::optional<TableHeader> find_header(LineList preamble, char separator, std::size_t width);

/// Throws unless columns whose names are not understood can be taken in order without going against those
/// names.
void check_unknown_names(const std::filesystem::path& path, const TableHeader& header);

/// Throws if z may be there under an unknown name. That column would be dropped, and the cloud drawn flat.
void check_for_unnamed_z(const std::filesystem::path& path, const TableHeader& header);

}  // namespace tandem::io
