#pragma once

#include <memory>
#include <string>

#include <tandem/engine/input.hpp>
#include <tandem/io/picture.hpp>

namespace tandem {

namespace engine {
class RemoteDisplay;
}

/// A button of the mouse.
enum class MouseButton { left, right, middle };

/// Takes the place of a window whose user is elsewhere, as in a notebook or a browser. The program tells it
/// what the user does, and sends its pictures on. An App that has one in AppOptions::screen is as interactive
/// as in a window, overlay included, and needs no display. Use it on that App's thread.
///
/// Events reach the frames in their order, and each press or release in a frame of its own.
class RemoteScreen {
 public:
  /// Until `resize` is called, it has the size that the App's options give.
  RemoteScreen();
  ~RemoteScreen();
  RemoteScreen(const RemoteScreen&) = delete;
  RemoteScreen& operator=(const RemoteScreen&) = delete;

  /// Sets the size in pixels, and how much larger than usual text should be. Throws `invalid_argument` unless
  /// each side has from 1 to 16,384 pixels.
  void resize(glm::ivec2 size, float scale = 1.0f);
  /// Says that the pointer is at this pixel, from the top left.
  void move_pointer(glm::vec2 pixel);
  /// Says that the pointer has left.
  void leave();
  /// Says that a button has gone down or come up.
  void set_button(MouseButton button, bool is_down);
  /// Says that the wheel has turned. Away from the user is positive.
  void scroll(float notches);
  /// @{
  /// Says that a key has gone down or come up.
  void set_key(char character, bool is_down);
  void set_key(Key named, bool is_down);
  /// @}
  /// Says that the user has typed this UTF-8, for the overlay's text fields.
  void type(std::string text);

  /// The latest frame that was drawn, with the overlay. It is empty before the first.
  const Picture& picture() const;
  /// Whether that frame was final, followed no event, and beside the overlay equals the one before it. If no
  /// event is waiting either, the next is likely to be the same again.
  bool is_at_rest() const;
  /// Whether that frame was final, so that no view was still loading or drawing coarsely.
  bool is_refined() const;

 private:
  friend class engine::RemoteDisplay;

  std::unique_ptr<engine::RemoteDisplay> display_;
};

}  // namespace tandem
