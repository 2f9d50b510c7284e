// Frames of 16-bit counts from another thread, through one kernel and onto the screen. The producer only
// stamps each frame, as it would if a frame grabber filled the slots by DMA.

#include <fmt/format.h>

#include <thread>

#include <tandem/compute/detail/cl_memory.hpp>

#include "probe_context.hpp"
#include "viewer_rig.hpp"

namespace tandem::bench {
namespace {

using Pixel16 = std::uint16_t;
using StreamClock = std::chrono::steady_clock;

void stamp_frame(std::span<Pixel16> counts, std::uint64_t number) {
  counts.front() = counts.back() = static_cast<Pixel16>(number);
}

/// An App that corrects frames and draws the latest. It has a window, with vsync off, if there is a display.
class Monitor {
 public:
  Monitor(const Settings& settings, bool has_display)
      : side_(settings.quick ? 256 : 2048),
        app_(options_for(settings, has_display)),
        image_(app_.buffer<Pixel16>("image", pixels())),
        checks_(app_.buffer<std::uint32_t>("checks", 2)),
        correct_(device().program("correction.cl", {.embedded = kernel_files()})["correct"]),
        frame_(app_.next_frame()) {
    for (int i = 0; i < 3; ++i) draw();
  }

  Device& device() { return app_.device(); }
  std::size_t pixels() const { return static_cast<std::size_t>(side_) * side_; }

  void process(const Buffer<Pixel16>& raw, std::uint64_t number) {
    correct_.run(pixels() / 8, raw, number, overwrite(image_.untyped()), checks_);
    ++processed_;
  }

  void draw() {
    frame_->draw(Field{.values = image_, .size = {side_, side_}, .range = ValueRange{0, 4000}});
    frame_ = app_.next_frame();
  }

  /// Calls `process_one` as often as it can between 60 pictures a second, and returns the rate of frames in
  /// GB/s.
  double rate_of(int pictures, const std::function<void()>& process_one) {
    const std::uint64_t before = processed_;
    const Milliseconds time = time_once([&] {
      const StreamClock::time_point start = StreamClock::now();
      for (int picture = 1; picture <= pictures; ++picture) {
        do {
          process_one();
        } while (StreamClock::now() < start + std::chrono::duration<double>(picture / 60.0));
        draw();
      }
      device().finish();
    });
    require_frames_were_whole();
    return gigabytes_per_second((processed_ - before) * image_.bytes(), time);
  }

  void require_frames_were_whole() {
    require(checks_.read() == std::vector<std::uint32_t>{static_cast<std::uint32_t>(processed_), 0},
            "each frame arrived whole");
  }

 private:
  static AppOptions options_for(const Settings& settings, bool has_display) {
    AppOptions options{.name = "stream", .headless = !has_display, .frames = ~std::uint64_t{0}};
    options.size = settings.quick ? glm::ivec2(160, 120) : glm::ivec2(1280, 720);
    options.vsync = false;
    options.bridge.device.device = settings.device;
    return options;
  }

  int side_;
  App app_;
  Buffer<Pixel16> image_;
  Buffer<std::uint32_t> checks_;
  Kernel correct_;
  Frame* frame_;
  std::uint64_t processed_ = 0;
};

/// Commits a frame each `period`, or as fast as slots come free.
std::jthread start_detector(const Stream<Pixel16>& stream, std::chrono::microseconds period) {
  return std::jthread([stream, period](const std::stop_token& stop) {
    const StreamClock::time_point start = StreamClock::now();
    for (std::int64_t number = 0; StreamSlot<Pixel16> slot = stream.take(stop); ++number) {
      stamp_frame(slot.values(), number);
      std::this_thread::sleep_until(start + number * period);
      slot.commit(0);
    }
  });
}

/// The rate of uploads from pinned memory, queued back to back, with nothing else to do.
double pinned_link_rate(Device& device, Bytes bytes) {
  constexpr int uploads = 32;
  const detail::PinnedMemory from(device.info(), device.context(), device.queue(), bytes);
  const UntypedBuffer to = device.untyped_buffer("link", bytes);
  const Lease lease = to.lease();
  return gigabytes_per_second(
      uploads * bytes, median_time({}, [&] {
        for (int i = 0; i < uploads; ++i)
          require(detail::enqueue_write({lease.queue()}, lease.memory(), {.range = {0, bytes}},
                                        from.bytes().data()) == CL_SUCCESS,
                  "the upload was queued");
        clFinish(lease.queue());
      }));
}

double streamed_rate(Monitor& monitor, int pictures) {
  const Stream<Pixel16> stream(monitor.device(), "detector", monitor.pixels(),
                               {.slots = 32, .when_full = WhenFull::wait});
  const std::jthread detector = start_detector(stream, {});
  const auto process_one = [&] {
    const auto frame = stream.next(std::chrono::seconds(10)).value();
    monitor.process(frame.values, frame.number);
  };
  monitor.rate_of(5, process_one);
  const double rate = monitor.rate_of(pictures, process_one);
  require(stream.stats().dropped == 0, "no frame was dropped");
  return rate;
}

/// Calls `process_one` as a program without a stream would have it: a blocking write of pageable memory.
std::function<void()> blocking_writer(Monitor& monitor) {
  return [&monitor, raw = monitor.device().buffer<Pixel16>("raw", monitor.pixels()),
          counts = std::vector<Pixel16>(monitor.pixels()), number = std::uint64_t{0}]() mutable {
    stamp_frame(counts, ++number);
    raw.write(counts);
    monitor.process(raw, number);
  };
}

Milliseconds streamed_latency(Monitor& monitor, std::uint64_t frames) {
  const Stream<Pixel16> stream(monitor.device(), "detector", monitor.pixels(),
                               {.when_full = WhenFull::drop_oldest});
  const std::jthread detector = start_detector(stream, std::chrono::microseconds(5000));
  for (std::uint64_t received = 0; received < frames; monitor.draw()) {
    for (const auto& frame : stream.arrivals(std::chrono::seconds(10))) {
      monitor.process(frame.values, frame.number);
      ++received;
    }
  }
  monitor.require_frames_were_whole();
  return std::chrono::duration<double>(stream.stats().p99_latency);
}

std::vector<Result> run_stream(const Settings& settings) {
  const bool has_display = probe::ProbeContext::windowed().has_value();
  Monitor monitor(settings, has_display);
  const int pictures = settings.quick ? 6 : 180;
  const int frames = settings.quick ? 20 : 1000;
  const double link = pinned_link_rate(monitor.device(), monitor.pixels() * sizeof(Pixel16));
  const double streamed = streamed_rate(monitor, pictures);
  const std::function<void()> write_blocking = blocking_writer(monitor);
  const double blocking = monitor.rate_of(pictures, write_blocking);
  const Milliseconds blocking_latency = percentile(time_each({3, frames},
                                                             [&] {
                                                               write_blocking();
                                                               monitor.draw();
                                                             }),
                                                   0.99);
  const Milliseconds picture = percentile(time_each({3, frames / 4}, [&] { monitor.draw(); }), 0.99);
  const Milliseconds latency = streamed_latency(monitor, frames);
  return {
      {"frames through a kernel, beside 60 pictures a second", "GB/s", streamed, "pinned uploads alone",
       link},
      {"the same", "GB/s", streamed, "blocking writes of pageable memory", blocking},
      {fmt::format("from commit to {} at 200 frames a second, p99", has_display ? "the swap" : "glFinish"),
       "ms", latency.count(), "a blocking write, the kernel and a picture", blocking_latency.count()},
      {"the same", "ms", latency.count(), "a picture alone", picture.count()}};
}

const Registration stream_registration({"stream", run_stream});

}  // namespace
}  // namespace tandem::bench
