#pragma once

// Helpers for the benchmarks that draw whole frames or open files.

#include <filesystem>
#include <functional>
#include <span>

#include <support/scratch.hpp>
#include <tandem/compute/detail/journal.hpp>
#include <tandem/io/detail/picture.hpp>
#include <tandem/tandem.hpp>

#include "benchmark.hpp"

namespace tandem::bench {

/// A headless App at 1920x1080 with a black background. It draws frames at the quality that a window would,
/// and waits for each to finish.
class ViewerRig {
 public:
  using Body = std::function<void(Frame&)>;

  /// Whether the device can time its kernels, as it can behind a window.
  enum class Timers { none, available };

  explicit ViewerRig(const Settings& settings, Budget budget = {}, Timers timers = Timers::none);

  App& app() { return app_; }
  glm::ivec2 size() const { return *app_.options().size; }

  /// Draws one frame, and returns whether its picture was final.
  bool draw(const Body& body);
  /// Makes one frame, and meanwhile lends `use` a function that draws it from the present camera as a
  /// recording would. That leaves no drafts on the device, and reads no picture back.
  void hold_frame(const Body& body, const std::function<void(const std::function<void()>& redraw)>& use);
  /// Draws one frame as a recording would, and returns its picture.
  Picture draw_exactly(const Body& body);
  /// The picture of the last frame, however coarse it was.
  Picture shown_picture();
  /// Draws until a picture is final, and returns how long that took.
  Milliseconds settle(const Body& body);
  /// Draws one exact frame, closes the App and returns that picture.
  Picture last_picture(const Body& body);

 private:
  test::Scratch folder_;
  App app_;
  Frame* frame_;
};

/// Throws if `frame` allocates on the device, or moves managed memory to or from the host. It may download up
/// to `read_back` bytes, which a colour bar needs to mark its ends.
void require_steady_frame(Device& device, const std::function<void()>& frame, Bytes read_back = 0);

/// Times reading a file the way `cat` does, once the file is in the page cache.
Milliseconds time_to_read(const std::filesystem::path& path);
double gigabytes_per_second(Bytes bytes, Milliseconds time);
/// How many pixels are not black.
std::size_t count_covered(std::span<const Pixel> pixels);

}  // namespace tandem::bench
