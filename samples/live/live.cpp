// A simulated 16-bit detector on a thread of its own, with a chain of kernels, measurements of what the user
// drags, and a history to scrub.

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <random>
#include <thread>

#include <tandem/tandem.hpp>

namespace {

using Count = std::uint16_t;
using Clock = std::chrono::steady_clock;

Count dark_level(int x) { return static_cast<Count>(300 + 40 * (x % 16)); }

// The rings of a powder's diffraction pattern, which drift and breathe, with shot noise and a few cosmic
// rays.
void expose(std::span<Count> counts, int side, float time, std::minstd_rand& random) {
  const glm::vec2 middle = 0.5f + 0.06f * glm::vec2(std::cos(0.7f * time), std::sin(0.9f * time));
  std::array<float, 1024> by_radius{};
  for (std::size_t i = 0; i < by_radius.size(); ++i) {
    const float radius = static_cast<float>(i) / 1024;
    const float rings = std::pow(std::cos(radius * (30 + std::sin(time)) + 25 * radius * radius), 6.0f);
    by_radius.at(i) = 150 + 3000 * rings * std::exp(-3.5f * radius);
  }
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const float radius = glm::distance(glm::vec2(x, y) / static_cast<float>(side), middle);
      const float photons = by_radius.at(static_cast<std::size_t>(radius * 1024));
      const auto bits = static_cast<unsigned>(random());
      const float noise = static_cast<float>((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255)) / 128 - 3;
      counts[y * side + x] = static_cast<Count>(photons + std::sqrt(photons) * noise) + dark_level(x);
    }
  }
  for (int ray = 0; ray < 12; ++ray) counts[random() % counts.size()] = 60'000;
}

void acquire(const std::stop_token& stop, const tandem::Stream<Count>& detector, int side, double rate,
             bool keeps_time) {
  std::minstd_rand random(side);
  const Clock::time_point start = Clock::now();
  for (double number = 0; tandem::StreamSlot<Count> slot = detector.take(stop); ++number) {
    expose(slot.values(), side, static_cast<float>(number / rate), random);
    if (keeps_time) std::this_thread::sleep_until(start + std::chrono::duration<double>(number / rate));
    slot.commit(number / rate);
  }
}

void run(tandem::App& app) {
  const std::size_t wanted = app.count("side", 512, {.help = "The detector's width in pixels."});
  if (wanted < 16 || wanted > 8192)
    throw tandem::Error(tandem::ErrorCode::usage, "side",
                        "the detector's side must be from 16 to 8192 pixels");
  const auto side = static_cast<int>(wanted);
  const std::size_t rate =
      app.count("rate", {.gpu = 100, .cpu = 30}, {.help = "The detector's frames a second."});
  tandem::History<tandem::Stream<Count>::Frame> history(
      app.count("history", 600, {.help = "The frames that are kept."}));
  tandem::HistorySlider timeline(app);
  const auto despike = app.checkbox("despike", true, {.help = "Removes cosmic rays from new frames."});
  const auto true_size =
      app.button("true_size", {.help = "Shows one pixel of the detector in each of the screen's."});

  const std::size_t pixels = static_cast<std::size_t>(side) * side;
  const tandem::Range grid(side, side);
  const tandem::Program program = app.program("live.cl");
  const auto counts = app.buffer<Count>("counts", pixels);
  const auto dark = app.buffer<Count>("dark frame", pixels, [side](std::span<Count> levels) {
    for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = dark_level(static_cast<int>(i % side));
  });

  // A run that must repeat takes exactly one exposure for each of its frames, and drops none.
  const bool is_live = app.options().is_interactive();
  const tandem::Stream<Count> detector(
      app.device(), "detector", pixels,
      {.when_full = is_live ? tandem::WhenFull::drop_oldest : tandem::WhenFull::wait});
  const std::jthread acquisition(acquire, detector, side, rate, is_live);
  const auto process = [&](const tandem::Stream<Count>::Frame& shot) {
    program["subtract_dark"].run(grid, shot.values, dark, tandem::overwrite(counts));
    program["remove_spikes"].run(grid, counts, despike ? 1 : 0, tandem::overwrite(shot.values));
    history.push(shot);
  };

  const double unit = std::floor(side / 16.0);
  const tandem::Bounds whole{.max = {side, side, 0}};
  tandem::RectangleHandle region({5 * unit, 5 * unit}, {11 * unit, 11 * unit}, {.limits = whole, .step = 1});
  tandem::LineHandle line({unit, 13 * unit}, {15 * unit, 8 * unit},
                          {.limits = whole, .color = tandem::Color::hex(0x4FA8E8)});
  app.camera().y_down = true;

  for (tandem::Frame& frame : app.frames()) {
    if (!is_live || history.size() == 0) {
      process(detector.next(std::chrono::minutes(1)).value());
    } else if (frame.advancing()) {
      for (const auto& shot : detector.arrivals()) process(shot);
    }

    const auto& shot = timeline.moment(history);
    const tandem::CellArray image{shot.values, {side, side}};
    frame.draw(tandem::Field{.values = image.values,
                             .size = image.size,
                             .map = tandem::Colormap::inferno,
                             .range = tandem::ValueRange{0, 3000},
                             .label = "counts",
                             .interpolate = false});
    frame.draw(tandem::Axes{.x = "column", .y = "row"});
    if (true_size) frame.camera().set_pixel_size(1, frame.size());
    line.update(frame);
    region.update(frame);

    frame.describe_plot(
        {.name = "region", .x = {.title = "counts"}, .y = {.title = "pixels"}, .edge = tandem::Edge::right});
    frame.plot("region", "", tandem::ValueCounts{.cells = image, .region = region.bounds()});
    frame.describe_plot({.name = "line",
                         .x = {.title = "distance / pixels"},
                         .y = {.title = "counts"},
                         .series = {{.color = line.options.color}},
                         .edge = tandem::Edge::right});
    frame.plot("line", "", tandem::Profile{.cells = image, .from = line.from, .to = line.to});

    frame.text(fmt::format("frame {} at {:.2f} s", shot.number, shot.time));
    if (const auto found = frame.statistics("region", image, region.bounds()))
      frame.text(
          fmt::format("region: {:.1f} ± {:.1f} in {} pixels", found->mean, found->deviation, found->count));
    if (const auto under = frame.readout(); under && under->value)
      frame.text(fmt::format("({}, {}): {}", std::floor(under->position.x), std::floor(under->position.y),
                             *under->value));
  }
}

}  // namespace

int main(int argc, char** argv) {
  const tandem::AppInfo info{
      .name = "live",
      .summary = "A simulated detector. Drag the region and the line, and scrub the timeline.",
      .harmless_setup = true};
  return tandem::run(info, argc, argv, run);
}
