#include "screenshot.hpp"

#include <fstream>

#include <tandem/core/error.hpp>
#include <tandem/core/whole_files.hpp>

namespace embed {
namespace {

namespace fs = std::filesystem;

bool is_writable_png(const fs::path& file) {
  if (!fs::is_regular_file(file)) return false;
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), 4);
  return (start == "\x89PNG" || fs::is_empty(file)) &&
         (fs::status(file).permissions() & fs::perms::owner_write) != fs::perms::none;
}

}  // namespace

void check_screenshot(const fs::path& path) {
  if (fs::is_directory(fs::absolute(path).parent_path()) && (!fs::exists(path) || is_writable_png(path)))
    return;
  throw tandem::Error(
      tandem::ErrorCode::usage, path.string(),
      "cannot write '" + path.string() +
          "': its folder is missing, or it would replace a file that is read-only or no PNG.");
}

void save_screenshot(const fs::path& path, std::string_view png) {
  check_screenshot(path);
  tandem::write_file(path, png);
}

}  // namespace embed
