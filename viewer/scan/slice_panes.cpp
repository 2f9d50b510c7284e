#include "scan/slice_panes.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "saved_values.hpp"

namespace tandem::viewer {
namespace {

// By the axis of the world that each looks along. A crosshair's line has the colour of the pane that shows
// its plane.
constexpr std::array<const char*, 3> pane_names{"sagittal", "coronal", "axial"};
constexpr std::array<const char*, 3> plain_pane_titles{"yz", "xz", "xy"};
constexpr std::array<Color, 3> pane_colors{Color::hex(0xF0605A), Color::hex(0x5CC86A), Color::hex(0x5C9CF5)};
constexpr double least_zoom = 0.5;
constexpr double most_zoom = 1000;

/// The directions of a camera's right, up and back, as columns.
glm::dmat3 axes_seen_by(const Camera& camera) {
  return glm::transpose(glm::dmat3(Projection(camera, {1, 1}).view));
}

// Radiologists look from the feet, the front and the left. Anything else is seen with its axes to the right
// and up.
double eye_side(int world_axis, bool is_anatomical, bool is_neurological) {
  const std::array<double, 3> radiological{-1, 1, -1};
  const bool is_turned = !is_anatomical || (is_neurological && world_axis != 0);
  return radiological.at(world_axis) * (is_turned ? -1 : 1);
}

// With a right angle of view, the distance is half the height of the picture.
Camera camera_from(glm::dvec3 eye, UpAxis up) {
  const glm::dvec3 own = up == UpAxis::y ? eye : glm::dvec3(eye.x, eye.z, -eye.y);
  return {.mode = CameraMode::orbit,
          .up = up,
          .yaw = static_cast<float>(glm::degrees(std::atan2(own.x, own.z))),
          .pitch = static_cast<float>(glm::degrees(std::asin(std::clamp(own.y, -1.0, 1.0)))),
          .field_of_view = 90.0f,
          .parallel = true};
}

double pixel_length(Viewport& pane) { return 2.0 * pane.camera().distance / pane.size().y; }

/// The point that is so many pixels to the right of and above the middle of a pane.
glm::dvec3 point_in(Viewport& pane, glm::dvec2 pixels) {
  return pane.camera().target + axes_seen_by(pane.camera()) * glm::dvec3(pixels * pixel_length(pane), 0);
}

void draw_edges(Viewport& pane, const VoxelSpace& space, Color color, bool has_border) {
  const double font = ImGui::GetFontSize();
  const glm::dvec2 half = glm::dvec2(pane.size()) / 2.0;
  color.alpha = 0.45f;
  for (const glm::dvec2 side : {glm::dvec2(-1, 0), glm::dvec2(1, 0), glm::dvec2(0, 1), glm::dvec2(0, -1)}) {
    const glm::dvec2 along(side.y, side.x);
    if (has_border) {
      pane.draw(Segment{.from = point_in(pane, (side - along) * (half - 0.5)),
                        .to = point_in(pane, (side + along) * (half - 0.5)),
                        .color = color,
                        .width = 1.0f});
    }
    // A label stands above its point. In a narrow pane, the top one keeps clear of the text in the corner.
    const double lowered = side.y > 0 && half.x < 16 * font ? 2.6 : 0.9;
    pane.draw(Label{.text = space.direction_text(axes_seen_by(pane.camera()) * glm::dvec3(side, 0)),
                    .position = point_in(pane, side * (half - 1.2 * font) - glm::dvec2(0, lowered * font))});
  }
}

}  // namespace

SlicePanes::SlicePanes(const VoxelSpace& space, const ScanParameters& shown, const TextValues& saved)
    : space_(space), shown_(shown), facing_axes_(space.facing_axes()) {
  for (std::size_t i = 0; i < looks_.size(); ++i) {
    const std::vector<double> numbers = saved_numbers(saved, fmt::format("{}_pane", pane_names.at(i)), 3)
                                            .value_or(std::vector{0.0, 0.0, 1.0});
    looks_.at(i) = {{numbers[0], numbers[1]}, std::clamp(numbers[2], least_zoom, most_zoom)};
  }
}

void SlicePanes::save(TextValues& state) const {
  for (std::size_t i = 0; i < looks_.size(); ++i) {
    const Look& look = looks_.at(i);
    state[fmt::format("{}_pane", pane_names.at(i))] =
        numbers_text(std::array{look.offset.x, look.offset.y, look.zoom});
  }
}

bool SlicePanes::has_pane(int world_axis) const {
  const int axis = facing_axes_[world_axis];
  return space_.size[(axis + 1) % 3] > 1 && space_.size[(axis + 2) % 3] > 1;
}

std::vector<std::string> SlicePanes::names() const {
  std::vector<std::string> names;
  for (const int world_axis : {2, 1, 0}) {
    if (has_pane(world_axis)) names.emplace_back(pane_names.at(world_axis));
  }
  return names;
}

std::vector<SlicePanes::Pane> SlicePanes::aim(Stage& stage) const {
  const glm::dvec3 crosshair(shown_.crosshair(space_.size));
  std::vector<Pane> panes;
  for (int world_axis = 0; world_axis < 3; ++world_axis) {
    const auto found = stage.panes.find(pane_names.at(world_axis));
    if (found == stage.panes.end()) continue;
    Viewport& viewport = found->second;
    const int axis = facing_axes_[world_axis];
    const glm::dvec3 normal = space_.normal(axis);
    const bool is_picture = space_.rows_run_down && world_axis == 2;
    const glm::dvec3 eye = normal * std::copysign(1.0, normal[world_axis]) *
                           (is_picture ? -1 : eye_side(world_axis, space_.is_anatomical, shown_.sides == 1));
    Camera camera = camera_from(eye, world_axis == 2 ? UpAxis::y : UpAxis::z);
    if (is_picture && space_.normal(1).y > 0) {
      camera.up = UpAxis::z;
      camera.look_from(StandardView::bottom);
    }
    const glm::dmat3 axes = axes_seen_by(camera);

    // The picture holds still while the user steps through sheared slices, so it has room for all of them.
    const glm::dvec3 middle = space_.at_shares(glm::dvec3(0.5));
    glm::dvec2 half(0);
    for (const glm::dvec3 corner : space_.corners())
      half = glm::max(half, glm::abs(glm::dvec2((corner - middle) * axes)));
    const double whole = 1.04 * std::max(half.y, half.x * viewport.size().y / viewport.size().x);
    const Look& look = looks_.at(world_axis);
    const glm::dvec3 point = space_.to_world(crosshair);
    camera.target = middle + axes * glm::dvec3(look.offset, 0) + eye * glm::dot(point - middle, eye);
    camera.distance = static_cast<float>(whole / look.zoom);
    viewport.camera() = camera;
    panes.push_back({&viewport, world_axis, axis, {point, eye}, 2e-4 * whole});
  }
  return panes;
}

void SlicePanes::draw_guides(Stage& stage) const {
  const glm::ivec3 crosshair = shown_.crosshair(space_.size);
  for (const Pane& pane : aim(stage)) {
    pane.viewport->legend(
        {{fmt::format("{} {}:  {}",
                      (space_.is_anatomical ? pane_names : plain_pane_titles).at(pane.world_axis),
                      crosshair[pane.axis], space_.coordinate_text(crosshair, pane.world_axis)),
          pane_colors.at(pane.world_axis)}});
    if (!shown_.guides) continue;
    draw_crosshair(pane);
    draw_edges(*pane.viewport, space_, pane_colors.at(pane.world_axis), !stage.is_for_figure);
  }
  if (shown_.guides && !stage.panes.empty())
    stage.main.draw(Marker{.position = space_.to_world(crosshair), .color = pane_colors[2], .size = 5.0f});
}

// The lines leave a gap, so that the voxel itself can be seen.
void SlicePanes::draw_crosshair(const Pane& pane) const {
  const double gap = 0.5 * ImGui::GetFontSize() * pixel_length(*pane.viewport);
  for (int other = 0; other < 3; ++other) {
    if (other == pane.world_axis) continue;
    const int along = 3 - pane.axis - facing_axes_[other];
    Color color = pane_colors.at(other);
    color.alpha = 0.8f;
    for (const double end : {-0.5, space_.size[along] - 0.5}) {
      glm::dvec3 voxel(shown_.crosshair(space_.size));
      voxel[along] = end;
      const glm::dvec3 arm = space_.to_world(voxel) - pane.plane.point;
      if (glm::length(arm) <= gap) continue;
      pane.viewport->draw(Segment{.from = pane.plane.point + glm::normalize(arm) * gap,
                                  .to = pane.plane.point + arm,
                                  .color = color,
                                  .width = 1.0f});
    }
  }
}

glm::vec2 SlicePanes::handle_input(Stage& stage, bool is_left_button_free) {
  Frame& frame = stage.frame;
  if (frame.key('f').pressed && !frame.key(Key::control).down) reset();
  const auto is_held = [](const ButtonState& button) { return button.down || button.released; };
  for (const Pane& pane : aim(stage)) {
    Viewport& viewport = *pane.viewport;
    const Pointer pointer = viewport.pointer();
    if (!pointer.active) continue;
    viewport.claim_drag();
    viewport.claim_wheel();
    const bool zooms = frame.key(Key::control).down;
    const bool pans = is_held(pointer.middle) || (is_held(pointer.left) && frame.key(Key::shift).down);
    pan_and_zoom(pane, pointer, pans, zooms ? pointer.scroll : 0.0f);
    step(pane, frame, zooms ? 0.0f : pointer.scroll);
    if (is_held(pointer.left) && is_left_button_free && !pans) {
      glm::ivec3 voxel = space_.voxel_at(viewport.position_at(pointer.pixel));
      voxel[pane.axis] = shown_.crosshair(space_.size)[pane.axis];
      shown_.move_crosshair(voxel, space_.size);
    }
    if (is_held(pointer.right) && !pointer.right.pressed)
      return pointer.motion / static_cast<float>(viewport.size().y);
  }
  return glm::vec2(0.0f);
}

// Up is toward the head, the front or the right, whichever way the file counts its slices.
void SlicePanes::step(const Pane& pane, Frame& frame, float notches) {
  const auto presses = [&](Key forward, Key back) {
    return (frame.key(forward).pressed ? 1 : 0) - (frame.key(back).pressed ? 1 : 0);
  };
  spare_notches_ += notches;
  const auto whole_notches = static_cast<int>(spare_notches_);
  spare_notches_ -= static_cast<float>(whole_notches);
  const int steps = whole_notches + presses(Key::up, Key::down) + 10 * presses(Key::page_up, Key::page_down);
  if (steps == 0) return;
  glm::ivec3 voxel = shown_.crosshair(space_.size);
  voxel[pane.axis] += space_.normal(pane.axis)[pane.world_axis] < 0 ? -steps : steps;
  shown_.move_crosshair(voxel, space_.size);
}

// What lies under the pointer stays there.
void SlicePanes::pan_and_zoom(const Pane& pane, const Pointer& pointer, bool pans, float notches) {
  Look& look = looks_.at(pane.world_axis);
  const glm::dvec2 per_pixel = glm::dvec2(1, -1) * pixel_length(*pane.viewport);
  if (pans && !pointer.left.pressed && !pointer.middle.pressed)
    look.offset -= glm::dvec2(pointer.motion) * per_pixel;
  const double zoom = std::clamp(look.zoom * std::pow(1.2, double{notches}), least_zoom, most_zoom);
  look.offset += (glm::dvec2(pointer.pixel) - glm::dvec2(pane.viewport->size()) / 2.0) * per_pixel *
                 (1 - look.zoom / zoom);
  look.zoom = zoom;
}

void draw_side_letters(Viewport& viewport, const VoxelSpace& space) {
  const Bounds box = space.bounds();
  const glm::dvec3 sides = box.max - box.min;
  const double reach = std::max({sides.x, sides.y, sides.z}) / 2;
  const glm::dvec3 back = axes_seen_by(viewport.camera())[2];
  for (int side = 0; side < 6; ++side) {
    const glm::dvec3 direction = glm::dmat3(side < 3 ? 1.0 : -1.0)[side % 3];
    if (std::abs(glm::dot(direction, back)) > 0.8) continue;
    viewport.draw(Label{.text = space.direction_text(direction),
                        .position = box.min + sides / 2.0 + direction * reach});
  }
}

}  // namespace tandem::viewer
