#include <tandem/engine/painter.hpp>

#include <imgui.h>

#include <cmath>
#include <list>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "app/scene_controls.hpp"
#include "gpu/kept_gl_state.hpp"
#include "util/internals.hpp"

namespace tandem {
namespace {

void follow_mouse(engine::InputState& input, const Mouse& mouse) {
  const bool was_dragging = input.dragging();
  const std::array downs{mouse.left, mouse.right, mouse.middle};
  for (std::size_t i = 0; i < downs.size(); ++i) {
    const bool was_down = input.buttons.at(i).down;
    input.buttons.at(i) = {
        .down = downs.at(i), .pressed = downs.at(i) && !was_down, .released = !downs.at(i) && was_down};
  }
  const bool begins_drag = input.dragging() && !was_dragging;
  if (begins_drag) input.press_position = mouse.pixel;
  input.motion =
      (input.inside || was_dragging) && !begins_drag ? mouse.pixel - input.position : glm::vec2(0.0f);
  input.position = mouse.pixel;
  input.inside = mouse.inside;
  input.scroll = mouse.scroll;
}

}  // namespace

struct Painter::State {
  struct KeptShader {
    std::shared_ptr<engine::ShaderProgram> program;
    std::weak_ptr<const void> handle;
  };

  explicit State(Bridge& owner) : bridge(owner), renderer(owner), text(owner, renderer.toolkit(), "layout") {}

  void drop_frame() {
    if (!std::exchange(context, nullptr)) return;
    detail::stop_watching_for_changes(bridge.device());
    renderer.viewports().end_frame();
    const engine::ImguiPainter::Current current(text);
    ImGui::EndFrame();
  }

  Bridge& bridge;
  engine::FrameRenderer renderer;
  engine::ImguiPainter text;
  engine::SceneControls controls{engine::Cameras({}, false)};
  /// The Painter owns the GL programs, so that they are deleted on this thread and before the GL context.
  std::list<KeptShader> shaders;
  std::shared_ptr<engine::FrameContext> context;
  std::optional<Frame> frame;
  bool steers_cameras = true;
};

Painter::Painter(Bridge& bridge) : state_(std::make_unique<State>(bridge)) {}

Painter::~Painter() { state_->drop_frame(); }

Camera& Painter::camera(const std::string& name) { return state_->controls.cameras.get(name); }

Shader Painter::shader(const std::filesystem::path& file, std::span<const EmbeddedFile> embedded) {
  const engine::GlslFile source{file, !find_embedded(embedded, file.generic_string()), embedded};
  const auto program =
      std::make_shared<engine::ShaderProgram>(source, source, "", state_->bridge.device().log());
  const auto handle = std::make_shared<bool>();
  state_->shaders.push_back({program, handle});
  return {program, handle};
}

Frame& Painter::begin_frame(const PainterFrame& options) {
  if (options.size.x < 1 || options.size.y < 1 || options.scale < 0.25f || options.scale > 8.0f ||
      !std::isfinite(options.scale + options.dt)) {
    throw make_error(ErrorCode::invalid_argument, "PainterFrame",
                     "cannot draw a frame of {}x{} at a scale of {} with a dt of {}. The size must be "
                     "positive, and the scale between 0.25 and 8.",
                     options.size.x, options.size.y, options.scale, options.dt);
  }
  State& state = *state_;
  if (state.context && !state.context->accepts_views)
    throw Error(ErrorCode::invalid_argument, "Painter", "a view's callback cannot begin a frame.");
  state.drop_frame();
  state.shaders.remove_if([](const State::KeptShader& shader) { return shader.handle.expired(); });
  {
    const engine::KeptGlState kept;
    const engine::ImguiPainter::Current current(state.text);
    state.text.set_scale(options.scale);
    state.text.begin_frame(options.size);
  }
  follow_mouse(state.controls.input, options.mouse);
  state.controls.playback.begin_frame(options.dt);
  state.steers_cameras = options.steers_cameras;
  // A program may draw only when something has changed, so each picture must be as fresh as one that is
  // saved.
  state.renderer.begin_frame({.size = options.size,
                              .scale = options.scale,
                              .time = state.controls.playback.time,
                              .background = options.background,
                              .may_be_saved = true},
                             state.text);
  engine::ViewportState& whole =
      state.renderer.viewports().begin_frame({.size = options.size}, state.controls.input, false);
  state.context =
      std::make_shared<engine::FrameContext>(engine::FrameContext{state.renderer, state.controls});
  return state.frame.emplace(engine::Internals::frame(state.context, whole));
}

bool Painter::end_frame(gl::Name framebuffer, glm::ivec2 corner) {
  State& state = *state_;
  if (!state.context || !std::exchange(state.context->accepts_views, false))
    throw Error(ErrorCode::invalid_argument, "Painter",
                "there is no frame to end. Call `end_frame` once after each `begin_frame`.");
  try {
    const engine::KeptGlState kept;
    detail::stop_watching_for_changes(state.bridge.device());
    state.renderer.viewports().drop_unused();
    state.controls.draw(state.renderer, state.steers_cameras);
    state.renderer.blend_picture(framebuffer, corner);
  } catch (...) {
    state.drop_frame();
    throw;
  }
  state.drop_frame();
  state.renderer.plots().forget_unused(++state.controls.playback.frame);
  state.renderer.measurements().forget_unused(state.controls.playback.frame);
  return state.renderer.is_refined();
}

}  // namespace tandem
