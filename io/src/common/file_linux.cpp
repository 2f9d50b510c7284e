#include <tandem/io/detail/file.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/input_watch.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/stop_scope.hpp>

namespace tandem::io {

// Without O_NONBLOCK, opening a pipe would wait for a writer before it could be refused.
File::File(const std::filesystem::path& path)
    : File(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path, "read") {
  StopScope::throw_if_stopped();
  InputWatch::note(descriptor_.get());
}

File::File(int descriptor, const std::filesystem::path& path, std::string_view action)
    : descriptor_(descriptor) {
  if (!descriptor_) throw file_error(action, path, errno);
  struct stat status{};
  if (fstat(descriptor_.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    if (S_ISDIR(status.st_mode)) throw file_error(action, path, EISDIR);
    throw make_error(ErrorCode::file_access, path.string(),
                     "'{}' is a pipe or a device. Save its contents to a file first.", path.string());
  }
  path_ = path;
  size_ = static_cast<Bytes>(status.st_size);
}

std::string File::fingerprint() const {
  struct stat status{};
  if (fstat(descriptor_.get(), &status) != 0) throw file_error("read", path_, errno);
  // The change time catches an edit whose modification time was put back.
  return fmt::format("{} {} {}.{} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

std::error_code File::reserve(Bytes offset, Bytes bytes) const {
  // posix_fallocate would write every block on a file system that cannot reserve them.
  while (fallocate(descriptor_.get(), 0, static_cast<off_t>(offset), static_cast<off_t>(bytes)) != 0) {
    if (errno == ENOSPC || errno == EDQUOT) return {errno, std::generic_category()};
    if (errno != EINTR) break;
  }
  return {};
}

Descriptor lock_folder(const std::filesystem::path& folder) {
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY));
  while (lock && flock(lock.get(), LOCK_EX) != 0 && errno == EINTR) continue;
  return lock;
}

}  // namespace tandem::io
