#include <tandem/io/detail/file.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/input_watch.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>

namespace tandem::io {

// Without O_NONBLOCK, opening a pipe would wait for a writer before it could be refused.
File::File(const std::filesystem::path& path)
    : File(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path, "read") {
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

void File::read(Bytes offset, std::span<std::byte> into) const {
  while (!into.empty()) {
    const ssize_t count = pread(descriptor_.get(), into.data(), into.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw file_error("read", path_, errno);
    if (count == 0) throw cut_file(path_, "it ends before byte {}", offset + into.size());
    offset += count;
    into = into.subspan(count);
  }
}

std::string File::read_some(Bytes offset, std::size_t most) const {
  std::string bytes(offset < size_ ? std::min<Bytes>(most, size_ - offset) : 0, '\0');
  read(offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

void File::require(Bytes offset, Bytes bytes, std::string_view what) const {
  const Bytes end = saturating_sum(offset, bytes);
  if (end == impossible_size) throw damaged_file(path_, "no file could hold {}", what);
  if (end > size_) {
    throw cut_file(path_, "it would take {} bytes to hold {}, and it has {}", end, what, size_);
  }
}

void File::write(Bytes offset, std::span<const std::byte> from) const {
  while (!from.empty()) {
    const ssize_t count = pwrite(descriptor_.get(), from.data(), from.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw file_error("write in", path_, errno);
    offset += count;
    from = from.subspan(count);
  }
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

std::string lower_extension(const std::filesystem::path& path) { return to_lower(path.extension().string()); }

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    // macOS leaves a hidden "._name.tif" beside each file that it copies.
    if (!entry.path().filename().string().starts_with('.') && entry.is_regular_file(unreadable))
      files.push_back(entry.path());
  }
  return files;
}

}  // namespace tandem::io
