// A program that keeps its own window, loop and renderer, and adds OpenCL to them. All the sharing is here.
// views.cpp adds an inset of Tandem's own views.

#include <csignal>
#include <iostream>

#include <tandem/interop/bridge.hpp>

#include "renderer.hpp"
#include "screenshot.hpp"
#include "views.hpp"

namespace embed {
namespace {

using Particle = glm::vec4;

// Returns false once the program is asked to end.
bool handle_events(tandem::Bridge& bridge, float& scroll) {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDL_Keycode{SDLK_UNKNOWN};
    if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return false;
    if (event.type == SDL_MOUSEWHEEL) scroll += static_cast<float>(event.wheel.y);
    if (key == SDLK_h) bridge.force_host_copy(!bridge.status().is_forced);
  }
  return true;
}

void run(Flags flags) {
  if (!flags.screenshot.empty()) check_screenshot(flags.screenshot);
#ifdef SIGHUP
  // SDL turns SIGTERM into a quit event. SIGHUP is forwarded to it, so that closing the terminal also ends
  // the loop.
  if (std::signal(SIGHUP, [](int) { std::raise(SIGTERM); }) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
#endif
  flags.bridge.device.log = tandem::Logger([](tandem::LogLevel level, std::string_view text) {
    if (level != tandem::LogLevel::debug) std::cerr << text << '\n';
  });

  // Some drivers find no device if first asked after a GL context exists.
  tandem::list_devices();
  const Window window(flags);
  tandem::Bridge bridge(flags.bridge);  // This also loads the functions of <glad/gl.h>.
  tandem::Device& device = bridge.device();

  const std::size_t count = bridge.gl_info().is_software ? 240'000 : 1'200'000;
  Renderer renderer(count);
  const auto vertices = bridge.import_buffer<Particle>("vertices", renderer.vertex_buffer());
  const auto positions = device.buffer<Particle>("positions", count);
  tandem::Reservation target = bridge.reserve("render target", 0);
  const tandem::Program program = device.program("attractor.cl", {.embedded = files()});
  program["scatter"].run(count, tandem::overwrite(positions));

  Inset inset(bridge);
  std::string title;
  std::string screenshot;
  bool running = true;
  for (int frame = 1; running; ++frame) {
    float scroll = 0.0f;
    running = handle_events(bridge, scroll) && frame != flags.frames;
    if (window.size() != renderer.size()) {
      // The memory is charged to the budget first, so that compute buffers are evicted before GL allocates.
      target.resize(Renderer::target_bytes(window.size()));
      renderer.resize(window.size());
    }

    program["advance"].run(count, positions, tandem::overwrite(vertices), 1.0f / 240);
    {
      tandem::GlScope gl = bridge.gl();
      gl.read(vertices);
      renderer.draw();
    }
    inset.draw(window, 0, vertices, scroll);

    if (!running && !flags.screenshot.empty()) screenshot = window.as_png();
    SDL_GL_SwapWindow(window.get());
    bridge.end_frame();
    if (const std::string now = "embed: " + std::string(to_string(bridge.status().active)); now != title) {
      title = now;
      SDL_SetWindowTitle(window.get(), title.c_str());
    }
  }
  // The file is written last, so that a run that fails replaces nothing.
  if (!screenshot.empty()) save_screenshot(flags.screenshot, screenshot);
}

}  // namespace
}  // namespace embed

int main(int argc, char** argv) {
  try {
    if (const std::optional<embed::Flags> flags = embed::parse_flags(argc, argv)) embed::run(*flags);
    return 0;
  } catch (const std::exception& failure) {
    std::cerr << "tandem-embed: " << failure.what() << '\n';
    const auto* const error = dynamic_cast<const tandem::Error*>(&failure);
    return error != nullptr && error->code() == tandem::ErrorCode::usage ? 2 : 1;
  }
}
