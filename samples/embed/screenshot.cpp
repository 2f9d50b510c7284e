#include "screenshot.hpp"

#include <fstream>
#include <iomanip>
#include <random>

#include <tandem/core/error.hpp>

namespace embed {

namespace fs = std::filesystem;

void check_screenshot(const fs::path& path) {
  std::string first_word;
  if (fs::is_regular_file(path)) std::ifstream(path) >> std::setw(5) >> first_word;
  const bool is_replaceable = fs::is_regular_file(path) && (first_word == "\x89PNG" || fs::is_empty(path)) &&
                              (fs::status(path).permissions() & fs::perms::owner_write) != fs::perms::none;
  if (fs::exists(path) ? is_replaceable : fs::is_directory(fs::absolute(path).parent_path())) return;
  throw tandem::Error(
      tandem::ErrorCode::usage, path.string(),
      "cannot write '" + path.string() +
          "': its folder is missing, or it would replace a file that is read-only or no PNG.");
}

void save_screenshot(const fs::path& path, std::string_view png) {
  const fs::path target = fs::weakly_canonical(path);
  const fs::path temporary = target.string() + '.' + std::to_string(std::random_device()());
  std::ofstream file(temporary, std::ios::binary);
  if (file && fs::exists(target)) fs::permissions(temporary, fs::status(target).permissions());
  file << png;
  file.close();
  if (file) return fs::rename(temporary, target);
  fs::remove(temporary);
  throw std::runtime_error("cannot write '" + path.string() +
                           "'. Check the folder's permissions and free space.");
}

}  // namespace embed
