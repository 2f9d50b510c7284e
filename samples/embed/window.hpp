#pragma once

#include <SDL.h>

#include <memory>
#include <string>

#include "flags.hpp"

namespace embed {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

/// An SDL window whose OpenGL 4.5 context is current. Nothing here knows of Tandem's sharing.
class Window {
 public:
  explicit Window(const Flags& flags);

  SDL_Window* get() const { return window_.get(); }
  /// In pixels.
  Size size() const;
  /// Encodes the back buffer as a PNG.
  std::string as_png() const;

 private:
  struct Closer {
    void operator()(SDL_Window* window) const;
  };

  std::unique_ptr<SDL_Window, Closer> window_;
  std::unique_ptr<void, decltype(&SDL_GL_DeleteContext)> context_{nullptr, SDL_GL_DeleteContext};
};

}  // namespace embed
