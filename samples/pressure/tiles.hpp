#pragma once

#include <tandem/tandem.hpp>

namespace pressure {

/// Buffers that a kernel keeps changing, in a way that the host can work out and so check.
class Tiles {
 public:
  /// The side of the thumbnail that each tile leaves as it is changed.
  static constexpr std::size_t thumbnail_side = 32;

  /// About a hundred tiles, or more if they would be over 16 MiB each, of `bytes` in all.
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
