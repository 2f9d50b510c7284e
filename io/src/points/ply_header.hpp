#pragma once

#include <bit>
#include <optional>
#include <string>
#include <vector>

#include <tandem/io/scalar_type.hpp>

#include <tandem/io/detail/file.hpp>

namespace tandem::io {

struct PlyProperty {
  std::string name;
  ScalarType type;
  std::optional<ScalarType> length_type;  ///< Only a list has this.
};

struct PlyElement {
  std::string name;
  std::uint64_t count;
  std::vector<PlyProperty> properties;

  bool has_lists() const;
  /// The size of a binary record, if all its lists are empty.
  Bytes least_record_size() const;
};

struct PlyHeader {
  std::optional<std::endian> order;  ///< The byte order. It is absent for text.
  std::vector<PlyElement> elements;
  /// Comments, and the remarks that some exporters write without that keyword.
  std::vector<std::string> remarks;
  Bytes data_offset = 0;
};

PlyHeader read_ply_header(const File& file);

}  // namespace tandem::io
