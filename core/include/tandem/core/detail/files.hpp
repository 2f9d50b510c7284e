#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <tandem/core/bytes.hpp>
#include <tandem/core/detail/temporary_file.hpp>
#include <tandem/core/error.hpp>

namespace tandem {

/// The error for a system call that failed with `error_number` while trying to `action` ("read", "write")
/// `path`: `file_missing`, `disk_full` or `file_access`. A `remedy` replaces the usual advice.
Error file_error(std::string_view action, const std::filesystem::path& path, int error_number,
                 std::string_view remedy = {});

/// The bytes of a file, a pipe or a device. Throws `file_format`, and names `limit`, if there are more.
std::string read_file(const std::filesystem::path& path, Bytes limit = gib);

/// `read_file` and `decode_text`, with every line ending as "\n".
std::string read_text_file(const std::filesystem::path& path, Bytes limit = 16 * mib);

/// Replaces `path` with `contents`, as PendingFile does.
void write_file(const std::filesystem::path& path, std::string_view contents);

/// Throws now what `write_file(path, ...)` would throw later for want of a folder or a permission.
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

  /// For this process or a child to open and write: a hidden file beside `path`, with no extension to tell
  /// the format by. The first call creates it, and it is removed with this object unless it was given a name.
  const std::filesystem::path& temporary_path();
  void append(std::string_view contents);

  // Only one of these two may succeed.

  /// Gives the file its name, in place of any that had it.
  void commit();
  /// Gives it a name that no file has, "a.partial.mp4" or "a.partial-2.mp4" for "a.mp4", and returns that.
  std::filesystem::path set_aside();

 private:
  std::filesystem::path path_;
  std::filesystem::path target_;
  bool is_in_place_;
  std::optional<TemporaryFile> temporary_;
};

}  // namespace tandem
