#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <glm/mat4x4.hpp>

#include <tandem/engine/camera.hpp>
#include <tandem/engine/views.hpp>

// Views for a program's own GLSL and GL calls. They are tested against the depth of the other views, and
// write linear light.

namespace tandem {

class GlScope;
enum class FragmentPart;
namespace engine {
class ShaderProgram;
}

/// The value of a uniform. A Color arrives as a `vec4` of linear light.
using Uniform = std::variant<int, unsigned, float, glm::vec2, glm::vec3, glm::vec4, glm::ivec2, glm::ivec3,
                             glm::mat4, Color>;

/// The names and values of uniforms.
using Uniforms = std::vector<std::pair<std::string, Uniform>>;

/// Built GLSL, from `App::shader`. It is built again when one of its files is saved. Copies share it.
class Shader {
 public:
  /// An empty handle. Drawing with it throws `closed`.
  Shader() = default;

  /// For the GL calls of a View of your own: puts the shader to use as it is built for `part`, and sets its
  /// uniforms.
  void use(FragmentPart part, const Uniforms& uniforms = {}) const;

 private:
  friend class App;
  friend class Painter;
  friend struct engine::Internals;
  Shader(std::weak_ptr<engine::ShaderProgram> program, std::shared_ptr<const void> handle)
      : program_(std::move(program)), handle_(std::move(handle)) {}

  std::weak_ptr<engine::ShaderProgram> program_;
  /// The App frees the program once no Shader holds this.
  std::shared_ptr<const void> handle_;
};

/// How a Shaded view's vertices are joined.
enum class Primitive {
  points,          ///< GL_POINTS. The shader sets `gl_PointSize`.
  lines,           ///< GL_LINES.
  line_strip,      ///< GL_LINE_STRIP.
  triangles,       ///< GL_TRIANGLES.
  triangle_strip,  ///< GL_TRIANGLE_STRIP.
};

/// Which triangles a Shaded view leaves out. The corners of a triangle's front run counter-clockwise.
enum class Cull { none, back, front };

/// One draw call with a shader of the program's own.
struct Shaded {
  /// The GLSL to draw with.
  Shader shader;
  /// How the vertices are joined.
  Primitive primitive = Primitive::triangles;
  /// How many vertices to draw. By default, as many as the shortest attribute has.
  Count count;
  /// How many times they are drawn, each time with the next `gl_InstanceID`: a number, or a count on the
  /// device.
  Count instances = 1;
  /// The vertex inputs at locations 0, 1 and so on, as floats.
  std::vector<Array> attributes;
  /// Buffers for the storage blocks at bindings 0, 1 and so on. The shader gets a copy of a managed or
  /// chunked buffer, so its block must be declared `readonly`.
  std::vector<Array> buffers;
  /// Shared textures for the samplers at bindings 0, 1 and so on.
  std::vector<Array> textures;
  /// Names and values. A name that the shader does not use gets one warning.
  Uniforms uniforms;
  /// Whether alpha blends it over the blended views of earlier `draw` calls. Together, those are one
  /// translucent layer, at the depth of the nearest.
  bool blend = false;
  /// What the camera should show at first. By default, the extent of attribute 0.
  std::optional<Bounds> bounds;
  /// Whether it hides what is drawn behind it afterwards. By default it does unless it blends.
  std::optional<bool> depth_write;
  /// Which triangles are left out.
  Cull cull = Cull::none;
};

/// A shape of your own at each position, which is painted, lit, composed and picked like the built-in ones.
/// Its shader includes <tandem/glyph.glsl>, and makes each glyph's vertices from `gl_VertexID`.
struct Glyphs {
  /// The GLSL to draw with.
  Shader shader;
  /// How a glyph's vertices are joined.
  Primitive primitive = Primitive::triangles;
  /// How many vertices each glyph has.
  unsigned vertices = 0;
  /// Two or three coordinates for each glyph. A fourth is ignored.
  Array positions;
  /// Further inputs for each glyph, as floats, at locations 2, 3 and so on.
  std::vector<Array> attributes;
  /// How many glyphs to draw. By default, all.
  Count count;
  /// One colour, or one for each glyph.
  Paint color;
  /// Names and values. A name that the shader does not use gets one warning.
  Uniforms uniforms;
  /// How far a glyph may extend from its position, so that the camera shows all of it.
  double reach = 0.0;
};

/// Any GL calls. Link `tandem::glad` and include <glad/gl.h>, or use a loader of your own.
struct GlCalls {
  /// Runs when the frame is drawn, after the loop's body has ended, and perhaps more than once: capture that
  /// body's variables by value. The target, the viewport and the block of <tandem/view.glsl> are bound, and
  /// the depth test is on. The engine sets afresh all the state that it needs. It cannot draw views, begin
  /// a frame or close the App.
  std::function<void(GlScope& gl, const Projection& projection)> draw;
  /// What the camera should show at first.
  std::optional<Bounds> bounds;
  /// Whether it is drawn among the blended Shaded views, as it also is after any of those. The target then
  /// starts out clear, and holds premultiplied light. Otherwise it is drawn among the opaque views.
  bool blend = false;
};

}  // namespace tandem
