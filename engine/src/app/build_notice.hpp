#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "app/frame_renderer.hpp"
#include "app/overlay_context.hpp"

namespace tandem::engine {

/// Keeps a window alive while kernels are being built. It shows the last picture again, and says what is
/// being built.
class BuildNotice {
 public:
  /// All four must outlive it.
  BuildNotice(Window& window, Bridge& bridge, FrameRenderer& renderer, OverlayContext& widgets);
  ~BuildNotice();
  BuildNotice(const BuildNotice&) = delete;
  BuildNotice& operator=(const BuildNotice&) = delete;

  /// Frees what it has drawn with. Call it once a frame.
  void end() { text_.reset(); }

 private:
  void show(const std::string& program);
  void draw_banner(const std::string& program, glm::ivec2 corner);

  Window& window_;
  Bridge& bridge_;
  FrameRenderer& renderer_;
  OverlayContext& widgets_;
  /// A build may begin in the middle of the overlay's frame, so the banner has a context of its own.
  std::optional<ImguiPainter> text_;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace tandem::engine
