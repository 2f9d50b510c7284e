#include "output/numbered_screenshot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <tandem/core/detail/files.hpp>
#include <tandem/io/detail/picture.hpp>

namespace tandem::engine {

std::filesystem::path write_numbered_screenshot(std::string program, const Picture& picture, int left) {
  Picture scene{picture.width - left, picture.height, {}};
  for (auto row = picture.pixels.begin(); row != picture.pixels.end(); row += picture.width)
    scene.pixels.insert(scene.pixels.end(), row + left, row + picture.width);

  std::ranges::replace(program, '/', '-');
  std::error_code reported_by_the_write;
  for (int number = 1;; ++number) {
    std::filesystem::path file =
        std::filesystem::current_path(reported_by_the_write) / fmt::format("{}-{:03}.png", program, number);
    if (std::filesystem::exists(std::filesystem::symlink_status(file, reported_by_the_write))) continue;
    write_file(file, encode_png(file, scene));
    return file;
  }
}

}  // namespace tandem::engine
