#pragma once

#include <cstddef>
#include <cstdint>

#include <glm/vec2.hpp>

namespace tandem::engine {

/// What one process has drawn of one kind, in the host's memory and without its empty pixels.
/// shaders/team/packed_layer.glsl writes and reads it, and shaders/team/fragments.glsl has the bits of a
/// fragment.
///
/// A row is cut into *runs* of 32 pixels. A run has a word of masks, whose low half has a bit for each pixel
/// with a fragment, and whose high half for each pixel with a second one. Each of those two *planes* has room
/// for 32 fragments a run, which lie in the order of their pixels at the start of that room.
struct PackedLayer {
  /// How the fragments of one pixel combine.
  enum class Kind {
    opaque,       ///< Each sample takes the least fragment that covers it. Only these have a second plane.
    translucent,  ///< They are blended, the least in front.
    maximum,      ///< The least is taken.
    glow,         ///< They are added.
  };
  static constexpr int run_length = 32;

  Kind kind = Kind::opaque;
  glm::ivec2 size{0};
  std::uint64_t* words = nullptr;

  static constexpr std::size_t runs_in_row(int width) { return (width + run_length - 1) / run_length; }
  static constexpr std::size_t word_count(glm::ivec2 pixels, int planes) {
    return runs_in_row(pixels.x) * pixels.y * (1 + std::size_t{run_length} * planes);
  }

  /// Runs are counted from the left of the first row.
  std::uint64_t& masks(std::size_t run) const { return words[run]; }
  std::uint64_t* fragments(std::size_t run, int plane) const {
    return words + word_count(size, plane) + run * run_length;
  }
};

}  // namespace tandem::engine
