#include <tandem/core/detail/replacement.hpp>

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/make_error.hpp>

namespace tandem {

std::filesystem::path final_target(const std::filesystem::path& path) {
  constexpr int most_links = 40;
  std::error_code unresolved;
  std::filesystem::path target = std::filesystem::absolute(path, unresolved);
  // weakly_canonical stops at a link whose file does not exist yet.
  for (int links = 0; links < most_links && std::filesystem::is_symlink(target, unresolved); ++links)
    target = target.parent_path() / std::filesystem::read_symlink(target, unresolved);
  const std::filesystem::path resolved = std::filesystem::weakly_canonical(target, unresolved);
  return unresolved ? target : resolved;
}

bool is_written_in_place(const std::filesystem::path& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0 || S_ISDIR(file.st_mode)) return false;
  const auto is_behind = [&](int descriptor) {
    // If the program started with this stream closed, the descriptor belongs to some file that it opened
    // itself. Such a file is read-only or closed on exec, unlike a real standard stream.
    struct stat stream{};
    return fcntl(descriptor, F_GETFD) == 0 && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY &&
           fstat(descriptor, &stream) == 0 && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino;
  };
  return !S_ISREG(file.st_mode) || is_behind(STDOUT_FILENO) || is_behind(STDERR_FILENO);
}

void require_replaceable(const std::filesystem::path& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) {
    if (errno == ENOENT) return;
    throw file_error("write", path, errno);
  }
  if (S_ISDIR(file.st_mode)) throw file_error("write", path, EISDIR);
  // A rename needs only the folder's permission, and `access` always succeeds for root, so the file's mode is
  // checked too.
  if ((file.st_mode & S_IWUSR) != 0 && access(path.c_str(), W_OK) == 0) return;
  throw make_error(ErrorCode::file_access, path.string(),
                   "cannot replace '{}': it is read-only. Choose another name, or make it writable.",
                   path.string());
}

void copy_access(const std::filesystem::path& from, const std::filesystem::path& to) {
  struct stat old{};
  if (stat(from.c_str(), &old) != 0) return;
  mode_t mode = old.st_mode & 0777;
  // Only root may change a file's owner. If even the group cannot be kept, the new group gets no more rights
  // than everyone else had.
  if (chown(to.c_str(), old.st_uid, old.st_gid) != 0 &&
      chown(to.c_str(), static_cast<uid_t>(-1), old.st_gid) != 0) {
    mode &= ~static_cast<mode_t>(S_IRWXG) | (mode & S_IRWXO) << 3;
  }
  constexpr const char* access_list = "system.posix_acl_access";
  std::string list(XATTR_SIZE_MAX, '\0');
  if (const ssize_t size = getxattr(from.c_str(), access_list, list.data(), list.size()); size > 0) {
    setxattr(to.c_str(), access_list, list.data(), static_cast<std::size_t>(size), 0);
  } else {
    removexattr(to.c_str(), access_list);
  }
  // A file system without permissions refuses this, and then there are none to keep.
  chmod(to.c_str(), mode);
}

void move_over(const std::filesystem::path& from, const std::filesystem::path& to) {
  require_replaceable(to);
  copy_access(to, from);
  if (std::rename(from.c_str(), final_target(to).c_str()) != 0) throw file_error("write", to, errno);
}

}  // namespace tandem
