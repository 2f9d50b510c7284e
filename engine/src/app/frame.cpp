#include <tandem/engine/frame.hpp>

#include <cctype>

#include <tandem/engine/detail/team.hpp>

#include "app/camera_control.hpp"
#include "app/framing.hpp"
#include "app/resized_picture.hpp"
#include "app/scene_controls.hpp"
#include "gpu/kept_gl_state.hpp"
#include "scene/bar_drawing.hpp"
#include "util/internals.hpp"
#include "views/views.hpp"

namespace tandem {

engine::FrameContext& Viewport::context() const {
  if (const std::shared_ptr<engine::FrameContext> context = context_.lock()) return *context;
  throw Error(ErrorCode::closed, "Frame",
              "a Frame or Viewport was used after its frame had ended, its App had closed, or it was moved "
              "from. Use it only in the iteration of the frame loop that gave it.");
}

engine::FrameContext& engine::Internals::context(const Viewport& viewport) { return viewport.context(); }

engine::ViewportState& Viewport::state() const {
  context();
  return *state_;
}

engine::FrameRenderer& Viewport::renderer_to_change() const {
  if (context().accepts_views) return context().renderer;
  throw Error(ErrorCode::invalid_argument, "Frame",
              "a view's callback cannot draw, pick or add a viewport, because the frame is already being "
              "drawn. Do that in the body of the frame loop.");
}

void Viewport::add(std::shared_ptr<View> view, const DrawOptions& options, bool is_built_in) {
  engine::FrameRenderer& renderer = renderer_to_change();
  if (!view) throw Error(ErrorCode::invalid_argument, options.name, "cannot draw a View that is null.");
  renderer.add(state(), {.view = std::move(view), .options = options, .is_built_in = is_built_in});
}

void Viewport::count_camera_settings_from(const PointCloud& points) {
  context().controls.cameras.count_settings_from(state().camera, ClusterSpace(points.survey()));
}

void Viewport::text(std::string line) { state().corner_text.push_back({std::move(line)}); }

void Viewport::legend(const std::vector<LegendEntry>& entries) {
  std::vector<LegendEntry>& lines = state().corner_text;
  lines.insert(lines.end(), entries.begin(), entries.end());
}

std::optional<std::string> Viewport::legend_at(glm::vec2 pixel) const {
  const glm::vec2 place = pixel / glm::vec2(size());
  for (const engine::DrawnLine& line : state().drawn_lines) {
    if (line.place.contains({place, place})) return line.text;
  }
  return std::nullopt;
}

void Viewport::title(std::string text) { state().title = std::move(text); }

void Viewport::color_bar(const BarLayout& layout) {
  std::vector<BarLayout>& layouts = state().bar_layouts;
  engine::check_bar_layout(layout);
  std::erase_if(layouts, [&](const BarLayout& other) { return other.label == layout.label; });
  layouts.push_back(layout);
}

Camera& Viewport::camera() { return context().controls.cameras.get(state().camera); }

glm::ivec2 Viewport::size() const { return state().rect.size; }

Pointer Viewport::pointer() const {
  return context().renderer.viewports().pointer(state(), context().controls.cameras.get(state().camera));
}

glm::dvec3 Viewport::position_at(glm::vec2 pixel) const {
  return engine::point_at_target_depth(context().controls.cameras.get(state().camera), size(), pixel);
}

bool Viewport::claim_drag() { return context().renderer.viewports().claim_drag(state()); }

void Viewport::claim_wheel() { context().renderer.viewports().claim_wheel(state()); }

std::optional<Pick> Viewport::pick(glm::vec2 pixel) {
  return context().controls.pick(renderer_to_change(), state(), pixel);
}

std::optional<Pick> Viewport::pick() {
  const Pointer mouse = pointer();
  return mouse.active ? pick(mouse.pixel) : std::nullopt;
}

std::optional<Pick> Viewport::readout(glm::vec2 pixel) {
  return renderer_to_change().setup().may_be_late ? state().readouts.ask(pixel) : pick(pixel);
}

std::optional<Pick> Viewport::readout() {
  const Pointer mouse = pointer();
  // A pixel outside the viewport keeps this call's place among the frame's readouts.
  const std::optional<Pick> found = readout(mouse.active ? mouse.pixel : glm::vec2(-1.0f));
  return mouse.active ? found : std::nullopt;
}

Frame engine::Internals::frame(std::weak_ptr<FrameContext> context, ViewportState& state) {
  return {std::move(context), state};
}

Picture Frame::picture(const PictureOptions& options) {
  engine::FrameRenderer& renderer = renderer_to_change();
  engine::TeamDrawing* const team = renderer.team();
  if (team != nullptr) team->meet(renderer.viewports().in_order(), false);
  const bool follows = team != nullptr && !team->leads();
  if (!follows && renderer.content() == engine::FrameContent::nothing && renderer.plots().is_empty()) {
    throw Error(ErrorCode::invalid_argument, "Frame",
                "the frame has no picture yet. Call `picture` after its `draw` calls.");
  }
  const engine::KeptGlState kept;
  const bool was_exact = renderer.is_exact();
  const auto set_drawing = [&](bool is_drawing) {
    context().accepts_views = !is_drawing;
    renderer.set_exact(is_drawing || was_exact);
  };
  set_drawing(true);
  try {
    // A copy is aimed, because the real cameras must also frame the views that are added after this call.
    engine::SceneControls controls(context().controls);
    if (follows) {
      if (const std::exception_ptr refusal =
              team->follow(renderer.viewports().in_order(), [] { return true; }).refusal)
        std::rethrow_exception(refusal);
    } else if (options.size || options.scale || options.background) {
      controls.aim_cameras(renderer, false);
      engine::draw_resized(renderer, controls.cameras, options);
    } else {
      controls.draw(renderer, false);
    }
  } catch (const engine::NoRoomInTeam&) {
    set_drawing(false);
    if (!follows) team->dismiss(false);
    throw;
  } catch (...) {
    set_drawing(false);
    throw;
  }
  set_drawing(false);
  if (follows) return {};
  if (team != nullptr) team->dismiss(false);
  return renderer.read_picture();
}

std::uint64_t Frame::index() const { return context().controls.playback.frame; }

bool Frame::was_refined() const { return index() > 0 && context().renderer.is_refined(); }

bool Frame::advancing() const { return context().controls.playback.advancing; }

float Frame::dt() const { return context().controls.playback.dt; }

double Frame::time() const { return context().controls.playback.time; }

Viewport Frame::viewport(const ViewportOptions& options) {
  engine::FrameRenderer& renderer = renderer_to_change();
  const engine::ImguiPainter::Current font(renderer.text());
  const engine::PixelRect region =
      engine::region_for_viewports(state(), renderer.plots().contents(), renderer.scale());
  return {context_, renderer.viewports().open(options, region)};
}

void Frame::plot(std::string_view name, double value) { plot(name, "", value); }

void Frame::plot(std::string_view name, std::string_view series, double value) {
  context().renderer.plots().add({name, series, index()}, time(), value, true);
}

void Frame::plot(std::string_view name, std::string_view series, double x, double y) {
  context().renderer.plots().add({name, series, index()}, x, y, false);
}

void Frame::plot(std::string_view name, std::string_view series, std::span<const double> x,
                 std::span<const double> y) {
  context().renderer.plots().set_curve({name, series, index()}, x, y);
}

void Frame::plot(std::string_view name, std::string_view series, std::span<const float> x,
                 std::span<const float> y) {
  context().renderer.plots().set_curve({name, series, index()}, x, y);
}

Samples Frame::plot(std::string_view name, std::string_view series, const Curve& curve) {
  engine::FrameRenderer& renderer = renderer_to_change();
  return renderer.measurements().add(
      {name, series, index()}, start_measuring(renderer.toolkit(), curve, renderer.plots().x_range(name)),
      Stroke::solid, !renderer.setup().may_be_late);
}

Samples Frame::plot(std::string_view name, std::string_view series, const ValueCounts& counts) {
  engine::FrameRenderer& renderer = renderer_to_change();
  return renderer.measurements().add({name, series, index()}, start_measuring(renderer.toolkit(), counts),
                                     Stroke::bars, !renderer.setup().may_be_late);
}

Samples Frame::plot(std::string_view name, std::string_view series, const Profile& profile) {
  engine::FrameRenderer& renderer = renderer_to_change();
  return renderer.measurements().add({name, series, index()}, start_measuring(renderer.toolkit(), profile),
                                     Stroke::solid, !renderer.setup().may_be_late);
}

std::optional<Statistics> Frame::statistics(std::string_view name, const CellArray& cells,
                                            const std::optional<Bounds>& region) {
  engine::FrameRenderer& renderer = renderer_to_change();
  return renderer.measurements().add(name, index(), start_measuring(renderer.toolkit(), cells, region),
                                     !renderer.setup().may_be_late);
}

void Frame::describe_plot(const Plot& description) {
  context().renderer.plots().describe(description, index());
}

ButtonState Frame::key(char character) const {
  return context().controls.input.key(static_cast<char>(std::tolower(static_cast<unsigned char>(character))));
}

ButtonState Frame::key(Key named) const { return context().controls.input.key(named); }

std::vector<std::filesystem::path> Frame::dropped_files() const { return context().controls.input.dropped; }

}  // namespace tandem
