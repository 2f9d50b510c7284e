#pragma once

#include "tiles.hpp"

namespace pressure {

/// The picture: each tile in the colour of the place where it lives, above a bar that shows the budget.
class Board {
 public:
  Board(tandem::App& app, const Tiles& tiles);

  void draw(tandem::Frame& frame, const tandem::MemoryStats& memory);

 private:
  const Tiles& tiles_;
  tandem::Program program_;
  tandem::Buffer<tandem::Color> tile_colors_;
  tandem::SharedBuffer<std::uint32_t> canvas_;
};

}  // namespace pressure
