#pragma once

#include <optional>
#include <string>

#include <glm/vec2.hpp>

#include <tandem/interop/bridge.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

namespace tandem::engine {

/// A framebuffer with its textures, charged to the ledger before they are allocated.
class Target {
 public:
  enum class Content {
    light,    ///< Four half floats.
    sum,      ///< Four floats.
    picture,  ///< Four bytes.
    depth,    ///< One float.
  };
  struct Description {
    std::string name;
    glm::ivec2 size{1};
    Content content = Content::light;
    bool has_z_buffer = false;
    /// 0 for an ordinary texture.
    int samples = 0;
  };

  Target(Bridge& bridge, const Description& description);

  /// Binds it for drawing, with a viewport over all of it.
  void bind() const;

  glm::ivec2 size() const { return size_; }
  gl::Name framebuffer() const { return framebuffer_.get(); }
  gl::Name color() const { return color_.get(); }
  gl::Enum format() const { return format_; }
  /// 0 if it has none.
  gl::Name z_buffer() const { return z_buffer_.get(); }
  int samples() const { return samples_; }

 private:
  glm::ivec2 size_;
  gl::Enum format_;
  int samples_;
  Reservation charge_;
  gl::Texture color_;
  gl::Texture z_buffer_;
  gl::Framebuffer framebuffer_;
};

/// The targets that a frame needs, and no others.
struct Targets {
  struct Needs {
    glm::ivec2 size{1};
    bool z_buffer = false;
    bool multisampling = false;
    bool depth_map = false;
  };

  /// Frees what is no longer needed, and then allocates what is.
  void provide(Bridge& bridge, const Needs& needs);

  /// Linear light.
  std::optional<Target> scene;
  /// The same with several samples a pixel, for opaque views.
  std::optional<Target> multisampled;
  /// The depth of the scene, for compute shaders.
  std::optional<Target> depth_map;
  /// The finished sRGB picture.
  std::optional<Target> picture;
};

}  // namespace tandem::engine
