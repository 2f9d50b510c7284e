#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tandem/core/log.hpp>

namespace tandem::engine {

/// Rebuilds kernels and shaders when their files change.
class Reloader {
 public:
  /// An OpenCL program or a shader.
  struct Code {
    std::string name;
    /// What the program's copies of the Program or Shader share. The code is forgotten once this expires.
    std::weak_ptr<const void> handle;
    /// Returns the files that the latest build read.
    std::function<std::vector<std::filesystem::path>()> files;
    /// Throws Error if the build fails, and then keeps the last good build.
    std::function<void()> rebuild;
    /// If set, says why the latest build was given up after all. It is empty if it was not.
    std::function<std::string()> launch_failure;
  };

  void watch(Code code);
  /// Forgets the code that the program no longer holds, and frees whatever its functions own.
  void forget_unused();
  /// Checks the files, at most five times a second, and rebuilds the code whose files have changed.
  void poll(const Logger& log);
  /// The messages of the builds that failed and have not succeeded since.
  std::vector<std::string> failures() const;

 private:
  using Stamp = std::pair<std::uint64_t, std::uintmax_t>;
  using Stamps = std::map<std::filesystem::path, Stamp>;
  struct Watched : Code {
    Stamps stamps;
    std::string failure;
    /// It has been rebuilt, and counts as reloaded once it has come through a frame.
    bool is_on_trial = false;
  };

  static Stamp stamp_of(const std::filesystem::path& file);

  std::vector<Watched> watched_;
  std::chrono::steady_clock::time_point last_poll_;
};

}  // namespace tandem::engine
