#pragma once

#include <tandem/tandem.hpp>

namespace pressure {

/// Buffers that a kernel keeps changing, in a way that the host can recompute in order to check them.
class Tiles {
 public:
  /// The size in pixels of the thumbnail that the kernel draws of each tile.
  static constexpr std::size_t thumbnail_side = 32;

  /// Splits `bytes` into about a hundred tiles, or into more if each would exceed 16 MiB.
  Tiles(tandem::App& app, tandem::Bytes bytes);

  const std::vector<tandem::Buffer<std::uint32_t>>& buffers() const { return buffers_; }
  /// One brightness for each pixel of each thumbnail.
  const tandem::Buffer<std::uint8_t>& thumbnails() const { return thumbnails_; }

  /// Changes every word of every tile.
  void step();
  /// Reads every tile back, and throws at the first word that is wrong.
  void verify() const;

 private:
  tandem::Program program_;
  std::vector<tandem::Buffer<std::uint32_t>> buffers_;
  tandem::Buffer<std::uint8_t> thumbnails_;
  std::uint32_t steps_ = 0;
};

}  // namespace pressure
