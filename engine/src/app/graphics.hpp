#pragma once

#include <optional>

#include <tandem/engine/options.hpp>
#include <tandem/interop/detail/gl/headless_context.hpp>

#include "app/reloader.hpp"
#include "app/viewports.hpp"
#include "app/window.hpp"
#include "overlay/interface.hpp"
#include "render/renderer.hpp"

namespace tandem::engine {

inline constexpr glm::ivec2 default_size{1280, 720};

/// A GL context of either kind.
struct Surface {
  explicit Surface(const AppOptions& options);

  std::optional<gl::HeadlessContext> headless;
  std::optional<Window> window;
};

/// All that needs the GL context. Each member may use those above it, and is destroyed before them.
struct Graphics {
  explicit Graphics(const AppOptions& options);

  Surface surface;
  Bridge bridge;
  Reservation window_charge;
  Renderer renderer;
  Interface interface;
  Reloader reloader;
  Viewports viewports;
};

}  // namespace tandem::engine
