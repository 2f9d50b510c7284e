#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <tandem/core/detail/descriptor.hpp>
#include <tandem/core/error.hpp>

namespace tandem {

/// The error for a system call that failed with `error_number` while trying to `action` ("read", "write")
/// `path`: `file_missing`, `disk_full` or `file_access`.
Error file_error(std::string_view action, const std::filesystem::path& path, int error_number);

/// The bytes of a small file.
std::string read_file(const std::filesystem::path& path);

/// A small text file as editors save it: without its byte order mark, and with every line ending as "\n".
std::string read_text_file(const std::filesystem::path& path);

/// Replaces `path` with `contents`, whole or not at all. A device or pipe is written to in place.
void write_file(const std::filesystem::path& path, std::string_view contents);

/// Throws now what `write_file(path, ...)` would throw later for want of a folder or a permission.
void check_writable(const std::filesystem::path& path);

/// A file that appears whole or not at all: write to `temporary_path()`, then `commit()`.
class PendingFile {
 public:
  /// Creates an empty file beside `path`. Where the file system allows, it has no name there, and so vanishes
  /// even if the program is killed; otherwise it is hidden.
  explicit PendingFile(const std::filesystem::path& path);
  /// Removes the temporary file unless it was committed.
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  /// For this process or a child to open and write. It has no extension to tell the format by.
  const std::filesystem::path& temporary_path() const { return temporary_; }
  /// Gives the file its name, in place of any that had it. Call it once.
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  Descriptor unnamed_;
};

}  // namespace tandem
