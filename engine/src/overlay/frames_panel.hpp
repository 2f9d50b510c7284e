#pragma once

#include <optional>
#include <vector>

#include <tandem/compute/detail/journal.hpp>

#include "overlay/explanations.hpp"
#include "overlay/widgets.hpp"

namespace tandem::engine {

/// Shows the history of frame times, and the events of the frame that the user has clicked.
class FramesPanel {
 public:
  void draw(const Journal& journal, const RecentFrames& recent);
  /// Draws the events of the clicked frame, if there is one, in a separate window.
  void draw_chosen_frame();

 private:
  void choose(const Journal& journal, const FrameTimes& frame);
  void draw_events();

  /// The frames in the chart. They are not updated while the mouse is over it, so that a spike can be
  /// clicked.
  std::vector<FrameTimes> shown_;
  bool frozen_ = false;
  std::optional<FrameTimes> chosen_;
  std::vector<JournalEntry> chosen_events_;
  /// The order that the events are in.
  std::optional<widgets::Sorting> sorting_;
};

}  // namespace tandem::engine
