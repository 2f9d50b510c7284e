#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

namespace tandem::engine {

/// The warnings and confirmations at the foot of the panel, where they move no control.
class Notices {
 public:
  /// The last three warnings stay until they are clicked.
  void warn(std::string text);
  /// Confirms an action for some seconds, in place of the confirmation before it.
  void confirm(std::string text);

  /// The height that `draw` takes, if it has this width.
  float height(float width) const;
  void draw();

 private:
  struct Notice {
    std::string text;
    bool is_warning = false;
    /// When it was first drawn, in Dear ImGui's seconds.
    std::optional<double> shown_at;
  };

  std::deque<Notice> notices_;
};

}  // namespace tandem::engine
