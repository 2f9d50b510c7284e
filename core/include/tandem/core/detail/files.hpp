#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <tandem/core/bytes.hpp>
#include <tandem/core/detail/temporary_file.hpp>
#include <tandem/core/error.hpp>
#include <tandem/core/whole_files.hpp>

namespace tandem {

/// Returns the error for a system call that failed with `error_number` while trying to `action` ("read",
/// "write") `path`. Its code is `file_missing`, `disk_full` or `file_access`. A `remedy` replaces the usual
/// advice.
Error file_error(std::string_view action, const std::filesystem::path& path, int error_number,
                 std::string_view remedy = {});

/// Returns the bytes of a file, a pipe or a device. Throws `file_format` if there are more than `limit`.
std::string read_file(const std::filesystem::path& path, Bytes limit = gib);

/// Throws now what `write_file(path, ...)` would throw later because a folder or a permission is missing.
void check_writable(const std::filesystem::path& path);

/// A file that appears whole or not at all: write it, then `commit()`.
///
/// It takes over the permissions and the owner of the file that it replaces, and never replaces one that is
/// read-only, even for root. A symbolic link is followed, and stays. A device, a pipe and the file behind
/// standard output or error are not replaced, but written to in place.
class PendingFile {
 public:
  /// Throws if `path` could not be written. It leaves nothing on the disk.
  explicit PendingFile(const std::filesystem::path& path);

  /// Returns a hidden file beside `path`, which this process or a child may open and write. Its name has no
  /// extension, so a child must be told the format. The first call creates the file, and the destructor
  /// removes it unless `commit` or `set_aside` has renamed it.
  const std::filesystem::path& temporary_path();
  void append(std::string_view contents);
  /// Waits until what has been written is on the disk, so that not even a power cut after `commit` can lose
  /// it.
  void sync();

  // Call only one of the next two, unless it throws.

  /// Renames the file to `path`, replacing any file of that name.
  void commit();
  /// Renames the file to an unused name, such as "a.partial.mp4" or "a.partial-2.mp4" for "a.mp4", and
  /// returns that name.
  std::filesystem::path set_aside();

 private:
  std::filesystem::path path_;
  std::filesystem::path target_;
  bool is_in_place_;
  std::optional<TemporaryFile> temporary_;
};

}  // namespace tandem
