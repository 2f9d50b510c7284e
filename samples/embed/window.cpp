#include "window.hpp"

#include <glad/gl.h>
#include <png.h>

#include <vector>

#include <tandem/core/error.hpp>

namespace embed {

void Window::Closer::operator()(SDL_Window* window) const {
  SDL_DestroyWindow(window);
  SDL_Quit();
}

Window::Window(const Flags& flags) {
  // SDL takes the first driver that it has. Its offscreen one needs EGL, so Windows gets a hidden window.
  if (flags.headless) SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "windows,offscreen", SDL_HINT_OVERRIDE);
  if (SDL_Init(SDL_INIT_VIDEO) == 0) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
      SDL_GL_SetAttribute(channel, 8);
    window_.reset(SDL_CreateWindow(
        "embed", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, flags.size[0], flags.size[1],
        SDL_WINDOW_OPENGL | (flags.headless ? SDL_WINDOW_HIDDEN : SDL_WINDOW_RESIZABLE)));
  }
  if (window_) context_.reset(SDL_GL_CreateContext(window_.get()));
  if (!context_) {
    throw tandem::Error(tandem::ErrorCode::graphics, "SDL",
                        std::string("SDL gives no window with OpenGL 4.5: ") + SDL_GetError() +
                            ". Check the graphics driver.");
  }
  // With no display SDL falls back on a window that nobody can see or close.
  if (!flags.frames && std::string_view(SDL_GetCurrentVideoDriver()) == "offscreen") {
    throw tandem::Error(tandem::ErrorCode::graphics, "SDL",
                        "there is no display. Use --headless --screenshot FILE.png.");
  }
  SDL_GL_SetSwapInterval(1);
}

Size Window::size() const {
  Size size;
  SDL_GL_GetDrawableSize(window_.get(), &size.width, &size.height);
  return size;
}

std::string Window::as_png() const {
  const auto [width, height] = size();
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(height),
                  .format = PNG_FORMAT_RGBA};
  std::vector<std::byte> pixels(PNG_IMAGE_SIZE(image));
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());

  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(length, '\0');
  // The stride is negative because GL's rows run from the bottom up.
  if (png_image_write_to_memory(&image, file.data(), &length, 0, pixels.data(), -4 * width, nullptr) == 0) {
    throw tandem::Error(tandem::ErrorCode::file_access, "--screenshot",
                        std::string("cannot encode the screenshot: ") + image.message);
  }
  file.resize(length);
  return file;
}

}  // namespace embed
