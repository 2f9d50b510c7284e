#include "scan/crop_box.hpp"

#include <imgui.h>

#include <algorithm>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace tandem::viewer {

glm::dvec3 CropBox::handle(std::size_t face) const {
  const Bounds clip = shown_.clip();
  glm::dvec3 shares = (clip.min + clip.max) / 2.0;
  shares[static_cast<int>(face / 2)] = shown_.clip_ends[face];
  return shares;
}

std::optional<CropBox::Track> CropBox::track(Viewport& viewport, std::size_t face) const {
  const SceneSpace scene(viewport.camera(), viewport.size());
  constexpr double nudge = 0.01;
  const auto pixel_of = [&](double moved) {
    const glm::dvec3 shares = handle(face) + glm::dmat3(moved)[static_cast<int>(face / 2)];
    return scene.projection.project(scene.from_world(space_.at_shares(shares)));
  };
  const std::optional<glm::vec3> here = pixel_of(0);
  const std::optional<glm::vec3> further = pixel_of(nudge);
  if (!here || !further) return std::nullopt;
  const Track found{glm::dvec2(*here), glm::dvec2(*further - *here) / nudge};
  return glm::length(found.motion) > ImGui::GetFontSize() ? std::optional(found) : std::nullopt;
}

std::optional<std::size_t> CropBox::face_near(Viewport& viewport, glm::dvec2 pixel) const {
  std::optional<std::size_t> nearest;
  double reach = 0.8 * ImGui::GetFontSize();
  for (std::size_t face = 0; face < shown_.clip_ends.size(); ++face) {
    const std::optional<Track> found = track(viewport, face);
    if (!found || glm::distance(found->pixel, pixel) >= reach) continue;
    reach = glm::distance(found->pixel, pixel);
    nearest = face;
  }
  return nearest;
}

void CropBox::draw(Stage& stage) const {
  draw_in(stage.main);
  for (auto& [name, pane] : stage.panes) draw_in(pane);
}

void CropBox::draw_in(Viewport& viewport) const {
  constexpr Color orange = Color::hex(0xFF9F43);
  const Bounds clip = shown_.clip();
  const auto corner = [&](int bits) {
    return space_.at_shares(
        glm::mix(clip.min, clip.max, glm::bvec3((bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0)));
  };
  for (int from = 0; from < 8; ++from) {
    for (const int along : {1, 2, 4}) {
      if ((from & along) == 0)
        viewport.draw(
            Segment{.from = corner(from), .to = corner(from | along), .color = orange, .width = 1.0f});
    }
  }
  // A camera that is not aimed yet cannot tell which handles it sees.
  const bool is_aimed = viewport.camera().distance > 0.0f;
  for (std::size_t face = 0; face < shown_.clip_ends.size(); ++face) {
    if (is_aimed && !track(viewport, face)) continue;
    viewport.draw(Marker{
        .position = space_.at_shares(handle(face)), .color = orange, .size = face == face_ ? 10.0f : 6.0f});
  }
}

bool CropBox::handle_input(Stage& stage) {
  Viewport* viewport = &stage.main;
  for (auto& [name, pane] : stage.panes) {
    if (pane.pointer().active) viewport = &pane;
  }
  const Pointer pointer = viewport->pointer();
  const bool is_held = pointer.left.down || pointer.left.released;
  if (!is_held || pointer.left.pressed) {
    // A quick drag has already left its handle in the frame that sees the press.
    const std::optional<std::size_t> near =
        pointer.active ? face_near(*viewport, pointer.pixel) : std::nullopt;
    if (near || !pointer.left.pressed) face_ = near;
    is_dragging_ = face_ && pointer.left.pressed;
  }
  if (!is_dragging_ || !face_) return false;
  viewport->claim_drag();
  const std::size_t face = *face_;
  const float voxel = 1.0f / static_cast<float>(space_.size[static_cast<int>(face / 2)]);
  const float opposite = shown_.clip_ends[face ^ 1U];
  const float least = face % 2 == 0 ? 0.0f : std::min(opposite + voxel, 1.0f);
  const float most = face % 2 == 0 ? std::max(opposite - voxel, 0.0f) : 1.0f;
  // In perspective a handle does not move evenly, so it takes a few steps to reach the pointer.
  for (int steps = 0; steps < 4; ++steps) {
    const std::optional<Track> found = track(*viewport, face);
    if (!found) break;
    const double moved = glm::dot(glm::dvec2(pointer.pixel) - found->pixel, found->motion) /
                         glm::dot(found->motion, found->motion);
    shown_.clip_ends[face].set(std::clamp(shown_.clip_ends[face] + static_cast<float>(moved), least, most));
  }
  return true;
}

}  // namespace tandem::viewer
