#pragma once

#include <memory>
#include <string>
#include <vector>

#include <tandem/io/detail/file.hpp>
#include <tandem/io/scalar_type.hpp>

namespace tandem::io {

struct NpyHeader;

inline constexpr std::string_view npy_signature = "\x93NUMPY";

/// What comes before the numbers in a .npy file of this shape, in C's order and this machine's byte order.
std::string npy_preamble(ScalarType type, std::span<const std::size_t> shape);

/// A .npy file, read as the sequence of its numbers in C's order. A structured array is read as its bytes.
class NpyArray {
 public:
  explicit NpyArray(const std::filesystem::path& path);

  ScalarType type() const;
  /// For a structured array, the last axis is the bytes of one element.
  std::vector<std::size_t> shape() const;
  /// Fills `numbers` from the one at `first` on, converted to `wanted`. Throws `file_format` for a number
  /// that an integer of that type cannot hold.
  void read(std::size_t first, ScalarType wanted, std::span<std::byte> numbers) const;

 private:
  void read_stored(std::size_t first, std::span<std::byte> numbers) const;

  File file_;
  std::shared_ptr<const NpyHeader> header_;
  /// All the data of an array in Fortran's order, in which no part of the sequence is contiguous.
  std::string transposed_;
};

}  // namespace tandem::io
