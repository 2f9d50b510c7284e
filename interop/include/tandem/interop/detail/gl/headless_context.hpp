#pragma once

#include <memory>
#include <optional>

#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::gl {

/// An OpenGL 4.5 core context that needs no display. It has no default framebuffer.
class HeadlessContext {
 public:
  /// Creates the context, makes it current and loads GL. It is on the card with this UUID if EGL offers that
  /// card, else on the first GPU, else on a software renderer. Throws `graphics` if there is none.
  explicit HeadlessContext(const std::optional<DeviceUuid>& card = std::nullopt);

  /// Makes this context current again, after another has been.
  void make_current() const;

 private:
  class Egl;
  struct Deleter {
    void operator()(Egl* egl) const;
  };
  std::unique_ptr<Egl, Deleter> egl_;
};

}  // namespace tandem::gl
