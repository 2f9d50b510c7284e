#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include <tandem/core/embedded_file.hpp>
#include <tandem/engine/frame.hpp>

namespace tandem {

/// The mouse as the program's own toolkit reports it now. A Painter finds the presses and the motion from one
/// frame to the next.
struct Mouse {
  /// Whether it is over the picture. A drag that began there goes on outside it.
  bool inside = false;
  /// In pixels from the picture's top left corner.
  glm::vec2 pixel{0.0f};
  /// @{
  /// Whether this button is down.
  bool left = false;
  bool right = false;
  bool middle = false;
  /// @}
  /// The notches that the wheel has turned since the previous frame. Away from the user is positive.
  float scroll = 0.0f;
};

/// Describes one frame of a Painter.
struct PainterFrame {
  /// The picture's size in pixels.
  glm::ivec2 size{0};
  /// How many pixels make one point of text or line width: 2 on a dense screen.
  float scale = 1.0f;
  /// Where its alpha is below 1, what the framebuffer already holds shows through.
  Color background = Color::hex(0x0B0D12);
  /// What Frame::dt returns, in seconds. Frame::time is the sum.
  float dt = 0.0f;
  /// The mouse, for Viewport::pointer and the cameras.
  Mouse mouse;
  /// Whether the mouse turns, pans and zooms the cameras, as it does in an App.
  bool steers_cameras = true;
};

/// Draws views in a GL context and a framebuffer that the program owns. It has no window, overlay or loop,
/// and uses no global state, so a program may have several.
///
/// Use it on the Bridge's thread with its GL context current, and destroy it before the Bridge. Each call
/// leaves the GL state as it found it, except for the image units and the current values of vertex
/// attributes.
///
/// @code
/// tandem::Painter painter(bridge);
/// tandem::Frame& frame = painter.begin_frame({.size = {width, height}});
/// frame.draw(tandem::Points{.positions = positions});
/// painter.end_frame(framebuffer);
/// @endcode
class Painter {
 public:
  /// Builds nothing yet. Its targets are charged to the Bridge's budget.
  explicit Painter(Bridge& bridge);
  ~Painter();
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;

  /// Returns the camera of this name, which is created on first use. The frame's own camera is "".
  Camera& camera(const std::string& name = {});
  /// Builds a file that holds all stages, as App::shader does. It is read from `embedded` if it is there, and
  /// otherwise from the disk.
  Shader shader(const std::filesystem::path& file, std::span<const EmbeddedFile> embedded = {});

  /// Begins a frame, and drops any that has not ended. No key is ever down in it. Throws `invalid_argument`
  /// for a size that is not positive, or a scale outside 0.25 to 8.
  Frame& begin_frame(const PainterFrame& options);
  /// Draws the frame into a framebuffer, as sRGB values, with the picture's lower left at `corner`. It leaves
  /// that framebuffer's depth alone. Returns whether the picture is final. If not, a view is still loading or
  /// refining, so draw another frame soon.
  bool end_frame(gl::Name framebuffer, glm::ivec2 corner = {0, 0});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem
