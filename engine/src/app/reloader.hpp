#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <tandem/core/log.hpp>

namespace tandem::engine {

/// Builds kernels and shaders again when their files change.
class Reloader {
 public:
  using Files = std::function<std::vector<std::filesystem::path>()>;

  /// `rebuild` throws Error, and keeps the last good build, if it fails.
  void watch(std::string name, Files files, std::function<void()> rebuild);
  /// Looks at the files, at most a few times a second.
  void poll(const Logger& log);
  /// The message of each build that failed and has not been mended since.
  std::vector<std::string> failures() const;

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  using Stamps = std::map<std::filesystem::path, Stamp>;
  struct Watched {
    std::string name;
    Files files;
    std::function<void()> rebuild;
    Stamps stamps;
    std::string failure;
  };

  static Stamp stamp_of(const std::filesystem::path& file);

  std::vector<Watched> watched_;
  std::chrono::steady_clock::time_point last_poll_;
};

}  // namespace tandem::engine
