#include "herd.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace soak {
namespace {

constexpr std::size_t herd_size = 32;

void generate(std::span<std::uint32_t> words, std::uint32_t slope, std::uint32_t base) {
  for (std::uint32_t i = 0; i < words.size(); ++i) words[i] = slope * i + base;
}

}  // namespace

Herd::Herd(tandem::App& app, const Kernels& kernels, Dice& dice, tandem::Bytes bytes, tandem::Bytes& verified)
    : app_(app),
      kernels_(kernels),
      dice_(dice),
      verified_(verified),
      mean_words_(std::max<std::size_t>(bytes / sizeof(std::uint32_t) / herd_size, 1)) {
  while (specimens_.size() < herd_size) specimens_.push_back(create());
}

// Half have one size, so that the pool has blocks to hand on.
Specimen Herd::create() {
  const std::size_t words = dice_.one_in(2) ? mean_words_ : dice_.between<std::size_t>(1, 2 * mean_words_);
  if (dice_.one_in(4)) return {app_.buffer<std::uint32_t>("zeros", words)};
  const std::uint32_t slope = dice_.word();
  const std::uint32_t base = dice_.word();
  const auto source = [=](std::span<std::uint32_t> contents) { generate(contents, slope, base); };
  return {app_.buffer<std::uint32_t>("sourced", words, source), slope, base};
}

void Herd::step() {
  for (Specimen& specimen : specimens_) {
    if (dice_.one_in(8)) continue;
    // An odd multiplier loses no bits, so an error never fades.
    const std::uint32_t multiplier = dice_.word() | 1U;
    kernels_.advance(specimen.buffer, multiplier);
    specimen.slope *= multiplier;
    specimen.base = specimen.base * multiplier + kernels_.increment();
  }
  disturb(pick());
}

// Contents are checked before anything replaces them.
void Herd::disturb(Specimen& specimen) {
  verify(specimen);
  switch (dice_.between(0, 6)) {
    case 0: specimen = create(); break;
    case 1: {
      specimen.slope = dice_.word();
      std::vector<std::uint32_t> words(specimen.buffer.size());
      generate(words, specimen.slope, specimen.base);
      specimen.buffer.write(words);
      break;
    }
    case 2:
      specimen.slope = 0;
      specimen.buffer.fill(specimen.base);
      break;
    case 3: {
      const Specimen original = pick();
      specimen = {app_.buffer<std::uint32_t>("copied", original.buffer.size()), original.slope,
                  original.base};
      specimen.buffer.copy_from(original.buffer);
      break;
    }
    case 4: specimen.buffer.evict(); break;
    case 5: specimen.buffer.prefetch(); break;
    default: specimen.buffer.pin(); specimen.buffer.unpin();
  }
}

void Herd::verify(const Specimen& specimen) {
  const std::vector<std::uint32_t> words = specimen.buffer.read();
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == specimen.word(i)) continue;
    throw std::runtime_error(fmt::format("word {} of '{}' is {:#x} and should be {:#x}", i,
                                         specimen.buffer.name(), words[i], specimen.word(i)));
  }
  verified_ += specimen.buffer.bytes();
}

void Herd::verify_all() {
  for (const Specimen& specimen : specimens_) verify(specimen);
}

}  // namespace soak
