#include "viewer_rig.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <fstream>

#include <support/read_png.hpp>

#include "app/session.hpp"
#include "util/internals.hpp"

namespace tandem::bench {

ViewerRig::ViewerRig(const Settings& settings, Budget budget, Timers timers)
    : app_({.name = "bench",
            .headless = true,
            .frames = std::numeric_limits<std::uint64_t>::max(),
            .size = settings.quick ? glm::ivec2(160, 90) : glm::ivec2(1920, 1080),
            .background = Color::hex(0x000000),
            .screenshot = folder_ / "last.png",
            .bridge = {.device = {.device = settings.device,
                                  .memory = {.budget = budget},
                                  .profile = timers == Timers::available}}}),
      frame_(app_.next_frame()) {}

bool ViewerRig::draw(const Body& body) {
  body(*frame_);
  frame_ = app_.next_frame();
  glFinish();
  return frame_->was_refined();
}

void ViewerRig::hold_frame(const Body& body,
                           const std::function<void(const std::function<void()>& redraw)>& use) {
  draw([&](Frame& frame) {
    body(frame);
    engine::FrameRenderer& renderer = engine::Internals::session(app_).graphics().get().renderer;
    renderer.set_exact(true);
    use([&] {
      renderer.viewports().in_order().front()->look_through(app_.camera());
      renderer.draw_views(0, [] { return false; });
      app_.bridge().end_frame();
      glFinish();
    });
  });
}

Picture ViewerRig::draw_exactly(const Body& body) {
  Picture picture;
  draw([&](Frame& frame) {
    body(frame);
    picture = frame.picture();
  });
  return picture;
}

Picture ViewerRig::shown_picture() {
  return engine::Internals::session(app_).graphics().get().renderer.read_picture();
}

Milliseconds ViewerRig::settle(const Body& body) {
  return time_once([&] {
    while (!draw(body)) continue;
  });
}

Picture ViewerRig::last_picture(const Body& body) {
  body(*frame_);
  app_.close();
  return test::read_png(folder_ / "last.png");
}

void require_steady_frame(Device& device, const std::function<void()>& frame, Bytes read_back) {
  const MemoryStats before = device.stats();
  frame();
  const MemoryStats after = device.stats();
  require(after.allocations == before.allocations, "a steady frame allocates nothing");
  require(after.uploaded == before.uploaded && after.downloaded - before.downloaded <= read_back,
          "a steady frame transfers nothing");
}

Milliseconds time_to_read(const std::filesystem::path& path) {
  std::vector<char> block(128 * kib);
  return median_time({.warm_up = 1, .measured = 1}, [&] {
    std::ifstream file(path, std::ios::binary);
    while (file.read(block.data(), std::ssize(block))) continue;
  });
}

double gigabytes_per_second(Bytes bytes, Milliseconds time) {
  return static_cast<double>(bytes) / 1e6 / time.count();
}

std::size_t count_covered(std::span<const Pixel> pixels) {
  return std::ranges::count_if(pixels, [](Pixel pixel) { return pixel.r + pixel.g + pixel.b > 0; });
}

}  // namespace tandem::bench
