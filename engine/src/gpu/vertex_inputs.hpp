#pragma once

#include <cstdint>
#include <vector>

#include <tandem/interop/detail/gl/objects.hpp>

namespace tandem::engine {

/// The one vertex array that the views' draw calls share. It tells GL only what differs from the draw before.
class VertexInputs {
 public:
  struct Format {
    /// How many floats an element has, or 0 for four bytes of colour.
    std::uint32_t floats = 0;
    bool is_per_instance = false;

    bool operator==(const Format&) const = default;
  };
  struct Source {
    /// Zero disables the input.
    gl::Name buffer = 0;
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;

    bool operator==(const Source&) const = default;
  };

  /// Binds the vertex array, and disables the inputs from location `count` on. Call `set` for each of the
  /// others.
  void bind(std::size_t count, gl::Name indices);
  void set(unsigned location, Source source, Format format);
  /// Lets go of the buffers, whose memory a vertex array keeps alive. It must be called before any is freed.
  void release() { *this = {}; }

 private:
  struct Input {
    Source source;
    Format format;
  };

  gl::VertexArray array_;
  std::vector<Input> inputs_;
  gl::Name indices_ = 0;
};

}  // namespace tandem::engine
