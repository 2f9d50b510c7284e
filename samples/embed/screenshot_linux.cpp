#include "screenshot.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <random>
#include <tuple>

#include <tandem/core/error.hpp>

namespace embed {
namespace {

namespace fs = std::filesystem;

// Follows symbolic links, so that a link is kept and the file that it points to is written, even if that does
// not exist yet.
fs::path target_of(const fs::path& path) {
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  return fs::is_symlink(target) ? target_of(target.parent_path() / fs::read_symlink(target)) : target;
}

// The file's mode is checked too, because `access` lets root write to anything.
bool is_writable_png(const fs::path& file) {
  if (!fs::is_regular_file(file)) return false;
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), 4);
  return (start == "\x89PNG" || fs::is_empty(file)) && access(file.c_str(), W_OK) == 0 &&
         (fs::status(file).permissions() & fs::perms::owner_write) != fs::perms::none;
}

}  // namespace

void check_screenshot(const fs::path& path) {
  const fs::path target = target_of(path);
  const bool has_folder =
      fs::is_directory(target.parent_path()) && access(target.parent_path().c_str(), W_OK) == 0;
  if (has_folder && (!fs::exists(target) || is_writable_png(target))) return;
  throw tandem::Error(
      tandem::ErrorCode::usage, path.string(),
      "cannot write '" + path.string() +
          "': its folder is missing or read-only, or it would replace a file that is read-only or no PNG.");
}

void save_screenshot(const fs::path& path, std::string_view png) {
  check_screenshot(path);
  const fs::path target = target_of(path);
  const fs::path temporary = target.parent_path() / (".tandem-tmp-" + std::to_string(std::random_device()()));
  std::ofstream file(temporary, std::ios::binary);
  if (struct stat old{}; stat(target.c_str(), &old) == 0) {
    // Only root may change a file's owner.
    std::ignore = chown(temporary.c_str(), geteuid() == 0 ? old.st_uid : geteuid(), old.st_gid);
    chmod(temporary.c_str(), old.st_mode & 0777);
  }
  file << png;
  file.close();
  if (file && std::rename(temporary.c_str(), target.c_str()) == 0) return;
  fs::remove(temporary);
  throw std::runtime_error("cannot write '" + path.string() +
                           "'. Check the folder's permissions and free space.");
}

}  // namespace embed
