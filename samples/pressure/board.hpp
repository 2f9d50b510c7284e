#pragma once

#include "tiles.hpp"

namespace pressure {

/// Draws each tile in a colour that shows whether it is on the device, the host or the disk, above a bar that
/// shows the budget.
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
