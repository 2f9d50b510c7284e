#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <span>

#include <tandem/io/detail/file.hpp>
#include <tandem/io/scalar_type.hpp>

namespace tandem::io {

/// Bytes that can only be read from first to last.
class ByteStream {
 public:
  explicit ByteStream(std::filesystem::path path) : path_(std::move(path)) {}
  virtual ~ByteStream() = default;

  /// Reads at least one byte unless the stream has ended, and returns how many. `into` must not be empty.
  virtual std::size_t read_some(std::span<std::byte> into) = 0;
  /// This is called after the last voxel, for checks that can only be made then, such as that of a checksum.
  virtual void finish() {}

  /// Fills `into` as far as the stream goes, and returns how far that was.
  std::size_t read_up_to(std::span<std::byte> into);
  /// Fills `into`, or throws that the file is cut.
  void read(std::span<std::byte> into);
  /// Steps over `count` bytes. Most streams have to decode them.
  virtual void skip(Bytes count);

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

using Stream = std::unique_ptr<ByteStream>;

/// The bytes from `offset` up to `end`, or to the end of the file if that comes first.
Stream file_stream(SharedFile file, Bytes offset, Bytes end = std::numeric_limits<Bytes>::max());
/// Zeros without end.
Stream zero_stream(const std::filesystem::path& path);
/// Unpacks gzip, of one member or several, or zlib. With `refuses_excess`, `finish` throws if more is left.
Stream inflated(Stream packed, bool refuses_excess = false);
/// Turns numbers in text into values of `type` in this machine's byte order.
Stream parsed_numbers(Stream text, ScalarType type);
Stream parsed_hex(Stream text);
/// Decodes Base64, in which padding may end a run and another run follow.
Stream parsed_base64(Stream text);
/// Joins the first `part_size` bytes of each of `count` streams, which are opened one at a time.
Stream joined(const std::filesystem::path& path, std::size_t count, Bytes part_size,
              std::function<Stream(std::size_t)> open_part);
/// Does the same, but decodes a few megabytes of parts ahead on all cores, each with its own copy of
/// `open_part`. It never reads ahead past a multiple of `group` parts.
Stream joined_in_parallel(const std::filesystem::path& path, std::size_t count, Bytes part_size,
                          std::size_t group, const std::function<Stream(std::size_t)>& open_part);

}  // namespace tandem::io
