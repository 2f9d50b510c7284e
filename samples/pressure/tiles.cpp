#include "tiles.hpp"

#include <algorithm>
#include <stdexcept>

namespace pressure {
namespace {

constexpr std::uint32_t side = Tiles::thumbnail_side;

// What `steps` runs of the kernel in tiles.cl leave in a word.
std::uint32_t expected_word(std::uint32_t tile, std::uint32_t word, std::uint32_t steps) {
  if (steps == 0) return 0;
  const std::uint32_t x = word % side - 4 - tile * 7 % 24;
  const std::uint32_t y = word / side % side - 4 - tile * 11 % 24;
  const std::uint32_t scrambled = (word * 0x9E3779B1U + tile * 0x85EBCA6BU) >> 8;
  return ((x * x + y * y) << 23) - steps * ((1U << 27) + scrambled);
}

}  // namespace

Tiles::Tiles(tandem::App& app, tandem::Bytes bytes)
    : program_(app.program("tiles.cl", {.defines = {{"SIDE", std::to_string(side)}}})) {
  constexpr std::size_t pixels = std::size_t{side} * side;
  const std::size_t words = (bytes + 3) / 4;
  const std::size_t per_tile =
      std::clamp<std::size_t>((words + 96 * pixels - 1) / (96 * pixels), 1, 4096) * pixels;
  const std::size_t count = std::max<std::size_t>((words + per_tile - 1) / per_tile, 1);
  const auto all = app.chunked_buffer<std::uint32_t>("tile", count * per_tile, per_tile);
  buffers_.assign(all.begin(), all.end());
  thumbnails_ = app.buffer<std::uint8_t>("thumbnails", count * pixels);
}

void Tiles::step() {
  for (std::size_t tile = 0; tile < buffers_.size(); ++tile) {
    program_["ripple"].run(buffers_[tile].size(), buffers_[tile], tile, steps_, thumbnails_);
  }
  ++steps_;
}

void Tiles::verify() const {
  std::vector<std::uint32_t> words(buffers_.front().size());
  for (std::uint32_t tile = 0; tile < buffers_.size(); ++tile) {
    buffers_[tile].read(words);
    for (std::uint32_t word = 0; word < words.size(); ++word) {
      if (words[word] == expected_word(tile, word, steps_)) continue;
      throw std::runtime_error("word " + std::to_string(word) + " of '" + buffers_[tile].name() +
                               "' is wrong after " + std::to_string(steps_) + " steps");
    }
  }
}

}  // namespace pressure
