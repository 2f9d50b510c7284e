#pragma once

#include <string>
#include <vector>

#include <tandem/io/detail/file.hpp>
#include <tandem/io/scalar_type.hpp>

namespace tandem::formats {

struct PcdField {
  std::string name;
  ScalarType type = ScalarType::float32;
  /// How many values of `type` each point has.
  std::uint32_t count = 1;

  Bytes size() const { return count * size_of(type); }
};

struct PcdHeader {
  enum class Form { text, binary, compressed };

  std::vector<PcdField> fields;
  std::uint64_t point_count = 0;
  Form form = Form::text;
  /// For text, this counts as a TextFile does.
  Bytes data_offset = 0;
};

/// Throws unless the header is whole, agrees with itself, and counts at least one point.
PcdHeader read_pcd_header(const io::File& file);

}  // namespace tandem::formats
