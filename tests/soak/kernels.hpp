#pragma once

#include <cstdint>

#include <support/scratch.hpp>
#include <tandem/tandem.hpp>

namespace soak {

/// The kernels of soak.cl, built from a file that is edited while they are in use.
class Kernels {
 public:
  explicit Kernels(tandem::App& app);

  /// What `advance` adds in the build that should now be running.
  std::uint32_t increment() const { return increment_; }
  void advance(const tandem::Buffer<std::uint32_t>& words, std::uint32_t multiplier) const;
  void show(const tandem::Buffer<std::uint32_t>& words, const tandem::Arg& values, std::size_t count) const;

  /// Saves the file with another increment, and builds it.
  void reload();
  /// Saves the file with a syntax error. Throws unless the build is refused.
  void reload_broken();

 private:
  std::filesystem::path save(const std::string& increment) const;

  tandem::test::Scratch folder_;
  std::uint32_t increment_ = 1;
  tandem::Program program_;
};

}  // namespace soak
