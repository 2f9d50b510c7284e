#pragma once

#include <filesystem>
#include <random>
#include <string>
#include <string_view>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/system_file.hpp>

namespace tandem::test {

/// A fresh folder, removed with its contents. Its name has a space, as users' folders do.
class Scratch {
 public:
  Scratch() {
    std::random_device random;
    do {
      path_ = std::filesystem::temp_directory_path() / ("tandem test-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(path_));
  }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  /// Writes a file here and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    write_file(path_ / name, contents);
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace tandem::test
