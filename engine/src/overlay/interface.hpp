#pragma once

#include <memory>

#include <glm/vec2.hpp>

#include <tandem/interop/bridge.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

struct ImDrawList;
struct ImGuiContext;

namespace tandem::engine {

class Toolkit;
class Window;

/// The Dear ImGui context, which works in pixels, with its font and its drawing.
///
/// ImGui's own GL back end is not used: it cannot draw annotations apart from windows, would allocate behind
/// the ledger's back, and needs libGL, which headless machines may lack.
class Interface {
 public:
  enum class Part {
    annotations,  ///< What belongs to the picture.
    windows,      ///< The overlay and the program's own widgets.
  };

  /// Without a window it gets no input.
  Interface(Bridge& bridge, Toolkit& toolkit, Window* window);
  ~Interface();

  void begin_frame(glm::ivec2 size, float scale);
  static ImDrawList& annotations();
  void end_frame();
  /// Draws into the bound framebuffer, after `end_frame`. `corner` is the viewport's lower left.
  void draw(Part part, glm::ivec2 corner = {0, 0});

 private:
  struct ContextDeleter {
    void operator()(ImGuiContext* context) const;
  };

  void connect_to_window();
  void build_font(float scale);
  void draw_list(const ImDrawList& list, glm::ivec2 corner);

  Toolkit& toolkit_;
  Window* window_;
  std::unique_ptr<ImGuiContext, ContextDeleter> context_;
  Reservation font_charge_;
  Reservation vertex_charge_;
  gl::Texture font_;
  gl::Buffer vertices_;
  gl::Buffer indices_;
  gl::VertexArray vertex_array_;
  const ImDrawList* annotations_ = nullptr;
  glm::ivec2 size_{1};
  float scale_ = 0.0f;
};

}  // namespace tandem::engine
