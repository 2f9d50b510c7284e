#pragma once

#include <memory>
#include <optional>

#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::gl {

/// An OpenGL 4.5 core context that shows nothing. Under EGL it needs no display, and has no default
/// framebuffer. On Windows it has a hidden window, and the system chooses its card.
class HeadlessContext {
 public:
  /// Creates the context, makes it current and loads GL. It is on the card with this UUID if EGL offers that
  /// card, else on the first GPU, else on a software renderer. Throws `graphics` if there is none.
  explicit HeadlessContext(const std::optional<DeviceUuid>& card = std::nullopt);

  /// Makes this context current again, after another has been.
  void make_current() const;
  /// Leaves this thread with no current context.
  static void release_current();

 private:
  class Native;
  struct Deleter {
    void operator()(Native* native) const;
  };
  std::unique_ptr<Native, Deleter> native_;
};

}  // namespace tandem::gl
