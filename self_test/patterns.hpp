#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <tandem/engine/app.hpp>

namespace tandem::self_test {

using Words = std::vector<std::uint32_t>;

/// Builds the kernels of patterns.cl.
Program build_patterns(App& app);

/// Returns the words that the kernel `write_words` writes. Each differs from its neighbours, and changes with
/// the seed.
Words pattern(std::size_t count, std::uint32_t seed);

/// Throws unless the bits of `mask` are the same in both. The message begins with `subject`.
void require_words(const std::string& subject, std::span<const std::uint32_t> found,
                   std::span<const std::uint32_t> wanted, std::uint32_t mask = ~0U);

/// Sends patterns between GL and kernels for several rounds, and throws if one arrives wrong. No pattern is
/// used twice, so a stale copy or an earlier object's memory cannot pass the check.
class PatternSender {
 public:
  explicit PatternSender(App& app) : app_(app), kernels_(build_patterns(app)) {}

  const Program& kernels() const { return kernels_; }

  void to_gl(const SharedBuffer<std::uint32_t>& buffer);
  void from_gl(const SharedBuffer<std::uint32_t>& buffer);
  void to_gl(const SharedTexture& texture);
  void from_gl(const SharedTexture& texture);

 private:
  void write_in_opencl(const SharedTexture& texture, std::uint32_t seed);

  App& app_;
  Program kernels_;
  std::uint32_t seed_ = 0;
};

}  // namespace tandem::self_test
