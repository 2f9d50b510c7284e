#pragma once

#include <string>

#include <glm/vec2.hpp>

#include <tandem/interop/bridge.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

struct ImDrawList;
struct ImGuiContext;

namespace tandem::engine {

class Toolkit;

/// A Dear ImGui context that works in pixels, with Tandem's font and the GL code that draws it.
///
/// ImGui's own GL back end is not used, because it allocates outside the ledger, and needs libGL, which a
/// headless machine may lack.
class ImguiPainter {
 public:
  /// Makes a context the one that ImGui's functions use, and restores the one before when it is destroyed.
  class Current {
   public:
    explicit Current(const ImguiPainter& context);
    ~Current();
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;

   private:
    ImGuiContext* before_;
  };

  /// `name` begins the names of its memory in the ledger.
  ImguiPainter(Bridge& bridge, Toolkit& toolkit, std::string name);
  ~ImguiPainter();
  ImguiPainter(const ImguiPainter&) = delete;
  ImguiPainter& operator=(const ImguiPainter&) = delete;

  // The context must be current for the following.

  /// Builds the font for this many pixels to a point, resets the style and returns true, unless the scale is
  /// unchanged. Call it between frames, and before the first.
  bool set_scale(float scale);
  void begin_frame(glm::ivec2 size);
  /// Draws what `ImGui::Render` has made into the bound framebuffer. `corner` is the viewport's lower left.
  void draw(glm::ivec2 corner = {0, 0});

 private:
  void draw_list(const ImDrawList& list, glm::ivec2 corner);

  Toolkit& toolkit_;
  std::string name_;
  Reservation font_charge_;
  Reservation vertex_charge_;
  gl::Texture font_;
  gl::Buffer vertices_;
  gl::Buffer indices_;
  gl::VertexArray vertex_array_;
  ImGuiContext* context_ = nullptr;
  glm::ivec2 size_{1};
  float scale_ = 0.0f;
};

}  // namespace tandem::engine
