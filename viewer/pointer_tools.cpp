#include "pointer_tools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace tandem::viewer {
namespace {

constexpr Color measuring_color = Color::hex(0xFFD23F);

/// The line is flushed, because a script may be reading it while the window is open.
void print_result(const std::string& line) {
  std::fputs((line + '\n').c_str(), stdout);
  std::fflush(stdout);
}

Viewport* viewport_under_pointer(Stage& stage) {
  for (auto& [name, pane] : stage.panes) {
    if (pane.pointer().active) return &pane;
  }
  return stage.main.pointer().active ? &stage.main : nullptr;
}

/// Without `is_click`, only files that read under the pointer answer.
std::optional<Reading> reading_at(const Stage& stage, Viewport& viewport, bool is_click) {
  const auto answers = [&](const SceneFile* file) {
    return file->visible && (is_click || file->reads_under_pointer());
  };
  if (std::ranges::none_of(stage.files, answers)) return std::nullopt;
  const std::optional<Pick> pick = viewport.pick();
  if (!pick) return std::nullopt;
  const auto owner =
      std::ranges::find_if(stage.files, [&](const SceneFile* file) { return file->owns(*pick); });
  if (owner == stage.files.end() || !answers(*owner)) return std::nullopt;
  std::optional<Reading> reading = (*owner)->read(*pick);
  if (reading && stage.files.size() > 1) reading->text = (*owner)->name() + ":   " + reading->text;
  return reading;
}

/// Whether both ends lie in the plane that a pane shows, which passes through its camera's target.
bool lies_in_pane(const Measurement& measurement, const Camera& camera) {
  const glm::dmat3 to_eye(Projection(camera, {1, 1}).view);
  const auto depth = [&](glm::dvec3 end) { return std::abs((to_eye * (end - camera.target)).z); };
  return std::max(depth(measurement.from), depth(measurement.to)) <= 1e-3 * camera.distance;
}

/// Makes `point` the camera's target, and leaves the picture exactly as it is.
void orbit_about(glm::dvec3 point, Camera& camera) {
  const glm::dmat3 to_eye(Projection(camera, {1, 1}).view);
  const double height_per_distance = 2.0 * std::tan(glm::radians(double{camera.field_of_view}) / 2.0);
  const glm::dvec3 offset = to_eye * (point - camera.target);
  const glm::dvec2 aside =
      glm::dvec2(offset) + glm::dvec2(camera.shift) * height_per_distance * double{camera.distance};
  const double distance = camera.parallel ? camera.distance : camera.distance - offset.z;
  if (distance <= 0.0) return;
  camera.target = point;
  camera.distance = static_cast<float>(distance);
  camera.shift = aside / (height_per_distance * distance);
}

}  // namespace

double Measurement::length(const SceneUnit& unit) const {
  return glm::distance(from, to) * unit.per_world_unit;
}

std::string Measurement::text(const SceneUnit& unit) const {
  return fmt::format("{:.6g}{}{}", length(unit), unit.name.empty() ? "" : " ", unit.name);
}

void PointerTools::handle_input(Stage& stage, const SceneUnit& unit) {
  hovered_.reset();
  Viewport* const viewport = viewport_under_pointer(stage);
  if (viewport == nullptr) return;
  const Pointer pointer = viewport->pointer();
  if (!pointer.clicked) {
    if (!pointer.left.down && !pointer.right.down && !pointer.middle.down)
      hovered_ = reading_at(stage, *viewport, first_end_.has_value());
    return;
  }
  // A click on the legend belongs to the file that drew it.
  if (viewport->legend_at(pointer.pixel)) return;
  const std::optional<Reading> reading = reading_at(stage, *viewport, true);
  if (pointer.double_clicked && viewport == &stage.main) {
    first_end_.reset();
    if (!is_measuring_) picked = reading;
    if (reading && stage.main.camera().mode != CameraMode::flat)
      orbit_about(reading->position, stage.main.camera());
  } else if (is_measuring_ || viewport == &stage.main) {
    // Any other click in a pane belongs to the file that asked for that pane.
    click(reading, unit);
  }
}

void PointerTools::click(const std::optional<Reading>& reading, const SceneUnit& unit) {
  if (!is_measuring_) {
    picked = reading;
    if (picked) print_result(picked->text);
  } else if (reading && !first_end_) {
    first_end_ = reading->position;
  } else if (reading) {
    measurements.push_back({*first_end_, reading->position});
    first_end_.reset();
    print_result("distance " + measurements.back().text(unit));
  }
}

void PointerTools::set_measuring(bool is_on) {
  is_measuring_ = is_on;
  picked.reset();
  first_end_.reset();
}

void PointerTools::draw(Stage& stage, const SceneUnit& unit) const {
  if (picked) {
    stage.main.draw(Marker{.position = picked->position}, {.name = "pick"});
    stage.main.text(picked->text);
  }
  const auto draw_measurements = [&](Viewport& viewport) {
    const auto mark = [&](glm::dvec3 end) {
      viewport.draw(Marker{.position = end, .color = measuring_color, .size = 5.0f});
    };
    for (const Measurement& measurement : measurements) {
      if (&viewport != &stage.main && !lies_in_pane(measurement, viewport.camera())) continue;
      viewport.draw(Segment{.from = measurement.from, .to = measurement.to, .color = measuring_color});
      mark(measurement.from);
      mark(measurement.to);
      viewport.draw(Label{.text = measurement.text(unit),
                          .position = (measurement.from + measurement.to) / 2.0,
                          .color = measuring_color});
    }
    if (first_end_) mark(*first_end_);
    if (first_end_ && hovered_)
      viewport.draw(Segment{.from = *first_end_, .to = hovered_->position, .color = measuring_color});
  };
  draw_measurements(stage.main);
  for (auto& [name, pane] : stage.panes) draw_measurements(pane);
}

void PointerTools::draw_hints(Stage& stage) const {
  if (is_measuring_)
    stage.main.text(first_end_ ? "Click the other end."
                               : "Click one end of a distance. Esc stops measuring.");
  Viewport* const viewport = viewport_under_pointer(stage);
  if (hovered_ && viewport != nullptr) viewport->text(hovered_->text);
}

}  // namespace tandem::viewer
