#include "app/graphics.hpp"

#include <atomic>
#include <list>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::engine {
namespace {

std::atomic<bool> surface_exists{false};

/// An OpenCL context that another library held when its App closed, and the GL context that it shares with.
struct OutlivedContext {
  gl::HeadlessContext gl;
  ClContext cl;
};

/// The process lock guards it. It is never destroyed, because the drivers may be gone by then.
std::list<OutlivedContext>& outlived_contexts() {
  static auto* const contexts = new std::list<OutlivedContext>;
  return *contexts;
}

bool has_other_holders(const ClContext& context) {
  cl_uint references = 2;
  clGetContextInfo(context.get(), CL_CONTEXT_REFERENCE_COUNT, sizeof references, &references, nullptr);
  return references > 1;
}

void free_outlived_contexts() {
  std::list<OutlivedContext>& contexts = outlived_contexts();
  for (auto outlived = contexts.begin(); outlived != contexts.end();) {
    const bool is_free = !has_other_holders(outlived->cl);
    if (is_free) outlived->gl.make_current();
    outlived = is_free ? contexts.erase(outlived) : std::next(outlived);
  }
}

}  // namespace

Surface::ProcessLock::ProcessLock(const std::string& app_name) {
  if (!surface_exists.exchange(true)) return;
  throw make_error(ErrorCode::invalid_argument, app_name,
                   "cannot open the App '{}' while another App is open. Close that one first, or use "
                   "Frame::viewport to show several scenes in one App.",
                   app_name);
}

Surface::ProcessLock::~ProcessLock() { surface_exists = false; }

Surface::Surface(const AppOptions& options)
    : lock_(options.name), remote_(options.screen ? &RemoteDisplay::of(*options.screen) : nullptr) {
  free_outlived_contexts();
  // Devices are listed first, because some OpenCL drivers find none once a GL context exists.
  const DeviceInfo device = choose_device(list_devices(), options.bridge.device.device);
  if (options.headless || remote_ != nullptr) {
    headless_.emplace(device.uuid);
  } else {
    window_.emplace(WindowOptions{.title = options.name,
                                  .size = options.size.value_or(default_size),
                                  .scale_to_monitor = !options.size,
                                  .resizable = options.record.empty(),
                                  .vsync = options.vsync,
                                  .is_interactive = options.is_interactive()});
  }
}

Surface::~Surface() {
  if (!lent_context_ || !has_other_holders(lent_context_)) return;
  if (headless_) {
    gl::HeadlessContext::release_current();
    outlived_contexts().push_back({std::move(*headless_), std::move(lent_context_)});
  } else {
    lent_context_.detach();
  }
}

Graphics::Graphics(const AppOptions& options)
    : surface(options),
      bridge(options.bridge),
      renderer(bridge, options.team.get()),
      widgets(bridge, renderer.toolkit(), surface.window(), surface.remote()) {
  renderer.transfer_edits() = options.transfer_functions;
  if (!options.plots.empty()) renderer.plots().keep_whole_run();
  if (surface.window() == nullptr) return;
  window_charge = bridge.reserve("window", 0);
  if (options.is_interactive()) build_notice.emplace(*surface.window(), bridge, renderer, widgets);
}

Graphics& LazyGraphics::get() {
  require_not_closed();
  if (graphics_) return *graphics_;
  if (before_open) before_open();
  graphics_ = std::make_unique<Graphics>(options_);
  Bridge& bridge = graphics_->bridge;
  on_open_(bridge.device());
  if (bridge.status().active == TransportKind::host_copy && !options_.bridge.transport &&
      bridge.device().info().kind != DeviceKind::cpu) {
    options_.bridge.device.log.info(
        fmt::format("copying through the host, which is slower than sharing ({})", bridge.status().reason));
  }
  return *graphics_;
}

std::unique_ptr<Graphics> LazyGraphics::close() {
  lost_display_ = has_lost_display();
  if (lost_display_) {
    options_.bridge.device.log.warning(
        fmt::format("the {} has ended, so the run stops here", window()->server_name()));
  }
  is_closed_ = true;
  return std::move(graphics_);
}

void LazyGraphics::require_not_closed() const {
  if (is_closed_) throw Error(ErrorCode::closed, options_.name, "the App has been closed.");
}

bool LazyGraphics::has_lost_display() const {
  return lost_display_ || (window() != nullptr && window()->is_lost());
}

bool LazyGraphics::is_interrupted() const {
  return (options_.should_stop && options_.should_stop()) || has_lost_display();
}

bool LazyGraphics::stop_requested() const {
  return is_interrupted() || (window() != nullptr && window()->close_requested());
}

}  // namespace tandem::engine
