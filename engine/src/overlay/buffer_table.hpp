#pragma once

#include <array>

#include "overlay/buffer_rows.hpp"

namespace tandem::engine {

/// A window that lists every buffer. It draws only the visible rows.
class BufferTable {
 public:
  void draw(Device& device, float left);

  bool open = false;

 private:
  void draw_rows(Device& device);

  BufferRows rows_;
  std::array<char, 128> filter_{};
};

}  // namespace tandem::engine
