#include "kernels.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace soak {

std::span<const tandem::EmbeddedFile> kernel_files();

namespace {

// Few, so that the driver's cache of builds is not mistaken for a leak.
constexpr std::uint32_t variants = 3;

tandem::Range over(std::size_t count) { return tandem::Range(count).padded_to_groups_of(64); }

}  // namespace

Kernels::Kernels(tandem::App& app) : program_(app.program(save(std::to_string(increment_)))) {}

std::filesystem::path Kernels::save(const std::string& increment) const {
  return folder_.write("soak.cl",
                       fmt::format("#define INCREMENT {}\n{}", increment, kernel_files()[0].contents));
}

void Kernels::advance(const tandem::Buffer<std::uint32_t>& words, std::uint32_t multiplier) const {
  program_["advance"].run(over(words.size()), words, words.size(), multiplier);
}

void Kernels::show(const tandem::Buffer<std::uint32_t>& words, const tandem::Arg& values,
                   std::size_t count) const {
  program_["show"].run(over(count), words, words.size(), values, count);
}

void Kernels::reload() {
  increment_ = increment_ % variants + 1;
  save(std::to_string(increment_));
  program_.rebuild();
}

void Kernels::reload_broken() {
  save("(");
  try {
    program_.rebuild();
  } catch (const tandem::Error& error) {
    if (error.code() == tandem::ErrorCode::build_failed) return;
    throw;
  }
  throw std::runtime_error("a kernel with a syntax error was built");
}

}  // namespace soak
