#pragma once

#include <optional>
#include <vector>

#include <tandem/compute/detail/journal.hpp>

#include "overlay/explanations.hpp"

namespace tandem::engine {

/// The history of frame times, and the events of the frame that was clicked.
class FramesPanel {
 public:
  void draw(const Journal& journal, const RecentFrames& recent);
  /// A window of its own, while a frame is chosen.
  void draw_chosen_frame(float left);

 private:
  void choose(const Journal& journal, const FrameTimes& frame);

  /// The history stands still under the mouse, so that a spike can be clicked.
  std::vector<FrameTimes> shown_;
  bool frozen_ = false;
  std::optional<FrameTimes> chosen_;
  std::vector<JournalEntry> chosen_events_;
};

}  // namespace tandem::engine
