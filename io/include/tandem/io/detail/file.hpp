#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include <tandem/core/bytes.hpp>
#include <tandem/core/detail/descriptor.hpp>
#include <tandem/core/error.hpp>

namespace tandem::io {

/// An open regular file. Each read and write has its own offset, so any number of threads may share it.
class File {
 public:
  /// Opens for reading.
  explicit File(const std::filesystem::path& path);
  /// Takes over a file without a name that is open for reading and writing. Error messages name `folder`
  /// instead.
  File(Descriptor descriptor, const std::filesystem::path& folder)
      : File(descriptor.release(), folder, "write in") {}

  const std::filesystem::path& path() const { return path_; }
  /// The size that the file had when it was opened.
  Bytes size() const { return size_; }
  /// Text that changes whenever the file is changed or replaced.
  std::string fingerprint() const;

  /// Fills `into`, or throws that the file is cut.
  void read(Bytes offset, std::span<std::byte> into) const;
  /// Returns `most` bytes, or fewer at the end of the file.
  std::string read_some(Bytes offset, std::size_t most) const;
  /// Throws that the file is cut short unless it has `bytes` bytes after `offset`. The message says that they
  /// were to hold `what`.
  void require(Bytes offset, Bytes bytes, std::string_view what) const;

  void write(Bytes offset, std::span<const std::byte> from) const;
  /// Takes the room for these bytes now, where the file system can, so that no other program takes it first.
  std::error_code reserve(Bytes offset, Bytes bytes) const;

 private:
  File(int descriptor, const std::filesystem::path& path, std::string_view action);

  Descriptor descriptor_;
  std::filesystem::path path_;
  Bytes size_ = 0;
};

using SharedFile = std::shared_ptr<const File>;

/// Waits until no other thread or program has locked `folder`, and holds it until the result is destroyed. A
/// folder that cannot be locked is left as it is.
Descriptor lock_folder(const std::filesystem::path& folder);

/// Returns ".las" for "SCAN.LAS".
std::string lower_extension(const std::filesystem::path& path);

/// The regular files in `folder` that are not hidden, in no particular order.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

}  // namespace tandem::io
