// Measures what the overlay adds to a frame: building it, drawing it, and timing the device for it. The
// frames are headless, so each waits for GL to finish. They have no views, so building the overlay overlaps
// only with clearing and finishing an empty picture.

#include <imgui.h>

#include <numeric>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/tandem.hpp>

#include "app/session.hpp"
#include "benchmark.hpp"
#include "util/internals.hpp"

namespace tandem::bench {
namespace {

Milliseconds mean_of(const std::vector<Milliseconds>& times) {
  return std::accumulate(times.begin(), times.end(), Milliseconds{}) / static_cast<double>(times.size());
}

std::vector<Result> run_overlay(const Settings& settings) {
  AppOptions options{.name = "overlay", .headless = true, .frames = ~std::uint64_t{0}, .overlay = true};
  options.size = settings.quick ? glm::ivec2(640, 720) : glm::ivec2(1920, 1080);
  options.bridge.device.device = settings.device;
  App app(options);
  engine::Overlay& overlay = engine::Internals::session(app).controls().overlay;
  for (const char* name : {"first", "second", "third", "fourth"}) app.slider(name, 0.5f, 0.0f, 1.0f);
  // With a second buffer, the overlay has a curve of budgets to draw.
  const auto counter = app.buffer<int>("counter", 1);
  const auto other = app.buffer<int>("other", 1);
  const Kernel add =
      app.device().program_from_text({"add.cl", "kernel void add(global int* n) { ++*n; }"})["add"];

  int frames = 0;
  const auto frame = [&] {
    app.next_frame();
    add.run(1, counter);
    add.run(1, other);
    app.device().finish();
    ++frames;
  };
  const auto time_frames = [&](bool shown, Milliseconds duration) {
    overlay.visible = shown;
    std::vector<Milliseconds> times = time_each({0, 5}, frame);
    const Milliseconds end =
        detail::journal_of(app.device()).now() + (settings.quick ? Milliseconds(200) : duration);
    while (detail::journal_of(app.device()).now() < end) times.push_back(time_once(frame));
    return times;
  };

  // The ledger's chart takes ten seconds to fill.
  time_frames(true, Milliseconds(10'000));
  const Milliseconds hidden = percentile(time_frames(false, Milliseconds(500)), 0.5);
  const Milliseconds shown = percentile(time_frames(true, Milliseconds(500)), 0.5);
  require(ImGui::GetIO().MetricsRenderVertices > 1000, "the overlay was drawn");
  require(!overlay.meter().costs().empty(), "the overlay listed the frame's costs");

  const auto rows = app.chunked_buffer<int>("row", 100'000, 1);
  const Milliseconds hidden_with_rows = mean_of(time_frames(false, Milliseconds(500)));
  overlay.buffer_table().open = true;
  overlay.visible = true;
  engine::BufferRows& listed = overlay.buffer_table().rows();
  while (listed.total() == 0) frame();
  listed.toggle({.sum = {.name = "row[*]"}});
  require(listed.lines().size() > 100'000, "the group of buffers is open");
  const std::vector<Milliseconds> with_table = time_frames(true, Milliseconds(3'000));
  require(counter.read().front() == frames, "each frame ran its kernel");
  return {{"median frame with the overlay", "ms", shown.count(), "without it", hidden.count()},
          {"mean frame with a table of 100,000 buffers", "ms", mean_of(with_table).count(),
           "without the overlay", hidden_with_rows.count()},
          {"longest frame with that table, which renews it", "ms", percentile(with_table, 1.0).count(),
           "its median", percentile(with_table, 0.5).count()}};
}

const Registration overlay_registration({"overlay", run_overlay});

}  // namespace
}  // namespace tandem::bench
