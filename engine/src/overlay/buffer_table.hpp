#pragma once

#include <array>
#include <optional>

#include "overlay/buffer_choices.hpp"
#include "overlay/buffer_rows.hpp"

namespace tandem::engine {

/// A window that lists every buffer, in groups by name. It draws only the visible lines.
class BufferTable {
 public:
  void draw(const Device& device, BufferChoices& choices);

  BufferRows& rows() { return rows_; }

  bool open = false;

 private:
  void draw_lines(BufferChoices& choices);
  /// Returns whether the user has clicked a group's name.
  bool draw_line(BufferRows::Line line, BufferChoices& choices);
  void choose(BufferRows::Line line, const BufferSettings& change, BufferChoices& choices);

  BufferRows rows_;
  std::array<char, 128> filter_{};
};

}  // namespace tandem::engine
