#pragma once

#include <bit>
#include <string>
#include <vector>

#include <tandem/io/scalar_type.hpp>

#include <tandem/io/detail/file.hpp>

namespace tandem::io {

/// One number in an element of a NumPy array.
struct NpyField {
  std::string name;  ///< Empty unless the array is structured.
  ScalarType type;
  std::endian order;
  Bytes offset;
};

struct NpyHeader {
  std::vector<NpyField> fields;  ///< There is at least one. Strings and padding are left out.
  Bytes element_size = 0;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
  Bytes data_offset = 0;

  bool is_structured() const { return !fields.front().name.empty(); }
  /// Returns the shape as in "(60, 120, 160)".
  std::string shape_text() const;
};

/// Reads versions 1 to 3, and checks that the file holds the whole array.
NpyHeader read_npy_header(const File& file);

}  // namespace tandem::io
